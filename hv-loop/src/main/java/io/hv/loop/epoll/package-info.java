/**
 * The driver for Linux on x86-64 and arm64, with glibc or musl: epoll, timerfd and eventfd through
 * {@code java.lang.foreign}. Every native call goes through {@code Libc}.
 */
@NullMarked
package io.hv.loop.epoll;

import org.jspecify.annotations.NullMarked;
