/**
 * Fuzz targets for the parsers. {@code QuickFuzzTest} runs each on seeded mutations in every build,
 * and {@code Campaign} runs them under Jazzer. To add one, implement {@code Target} and list it in
 * {@code Targets}. A target for a package-private parser lives in that parser's package.
 */
package io.hv.fuzz;
