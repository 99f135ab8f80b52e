package io.hv.endurance;

import static java.util.stream.Collectors.joining;

import com.sun.management.UnixOperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * What the server's process holds at one moment, after a full collection.
 *
 * @param nativeKib what Native Memory Tracking finds committed outside the heap
 */
record Sample(
    long heapKib,
    long nativeKib,
    long residentKib,
    long threads,
    long descriptors,
    long connections) {

  /** Measures the JVM that calls it. */
  static Sample take(int connections) throws IOException, JMException {
    System.gc();
    long heap =
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP)
            .mapToLong(pool -> pool.getCollectionUsage().getUsed())
            .sum();
    String tracked =
        (String)
            ManagementFactory.getPlatformMBeanServer()
                .invoke(
                    new ObjectName("com.sun.management:type=DiagnosticCommand"),
                    "vmNativeMemory",
                    new Object[] {new String[] {"summary"}},
                    new String[] {String[].class.getName()});
    String status = Files.readString(Path.of("/proc/self/status"));
    return new Sample(
        heap / 1024,
        number(tracked, "Total: .*committed=") - number(tracked, "Java Heap .*committed="),
        number(status, "VmRSS:\\s+"),
        ManagementFactory.getThreadMXBean().getThreadCount(),
        ManagementFactory.getPlatformMXBean(UnixOperatingSystemMXBean.class)
            .getOpenFileDescriptorCount(),
        connections);
  }

  private static long number(String text, String after) {
    Matcher found = Pattern.compile(after + "(\\d+)").matcher(text);
    if (!found.find()) {
      throw new IllegalStateException("no number after " + after + " in " + text);
    }
    return Long.parseLong(found.group(1));
  }

  static Sample parse(String line) {
    long[] n = Arrays.stream(line.split(" ")).mapToLong(Long::parseLong).toArray();
    return new Sample(n[0], n[1], n[2], n[3], n[4], n[5]);
  }

  String line() {
    return LongStream.of(heapKib, nativeKib, residentKib, threads, descriptors, connections)
        .mapToObj(Long::toString)
        .collect(joining(" "));
  }
}
