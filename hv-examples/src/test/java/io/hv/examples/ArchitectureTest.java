package io.hv.examples;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules that JPMS cannot state. */
class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.hv");

  /** A module's API package is left out: it creates the inner classes, and they implement it. */
  @Test
  void innerPackagesHaveNoCycles() {
    slices().matching("io.hv.(*).(*)..").should().beFreeOfCycles().check(CLASSES);
  }

  /** Any of these would escape the simulator. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          a clock; java.lang.System.(nanoTime|currentTimeMillis)|java.time.\\w+.now|io.hv.time.(TimeStamp.now|TimeSource.system)|java.time.Clock..*
          a socket; java.net.(Server|Datagram|Multicast)?Socket\\..*|java.nio.channels.\\w*(SocketChannel|DatagramChannel|Selector)\\..*|java.net.InetAddress.get(All)?ByName
          a thread; java.lang.Thread.(<init>|of\\w+|start\\w*|sleep)|java.util.concurrent.(Executors|\\w*ThreadPoolExecutor|ForkJoinPool)\\..*|java.util.Timer\\..*
          chance; java.util.(concurrent.ThreadLocal|Splittable)?Random\\..*|java.security.SecureRandom\\..*|java.lang.Math.random
          """)
  void netAndHttpReachTheWorldThroughTheLoopAlone(String what, Pattern members) {
    DescribedPredicate<JavaAccess<?>> isDirectUse =
        DescribedPredicate.describe(
            "it is " + what,
            use -> members.matcher(use.getTargetOwner().getName() + "." + use.getName()).matches());

    noClasses()
        .that(resideInAnyPackage("io.hv.net..", "io.hv.http.."))
        .should()
        .accessTargetWhere(isDirectUse)
        .check(CLASSES);
  }
}
