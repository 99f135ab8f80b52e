/**
 * The three kinds of body, the subscribers that collect or save one, and the two pumps that move a
 * stream off and onto a connection with back-pressure.
 */
@NullMarked
package io.hv.http.body;

import org.jspecify.annotations.NullMarked;
