package io.hv.loop.system;

import java.util.Set;

/**
 * The facts that decide whether epoll can be had.
 *
 * @param module this code's module, as {@code --enable-native-access} names it
 */
record Platform(String os, String architecture, String module, boolean nativeAccess) {
  static Platform current() {
    Module module = Platform.class.getModule();
    return new Platform(
        System.getProperty("os.name"),
        System.getProperty("os.arch"),
        module.isNamed() ? module.getName() : "ALL-UNNAMED",
        module.isNativeAccessEnabled());
  }

  boolean suitsEpoll() {
    return os.equals("Linux") && Set.of("amd64", "x86_64", "aarch64").contains(architecture);
  }

  String nativeAccessFlag() {
    return "--enable-native-access=" + module;
  }
}
