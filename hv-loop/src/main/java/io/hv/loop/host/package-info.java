/**
 * What the epoll and nio drivers share, because both run on a real machine: clocks, random numbers,
 * names, threads, and the rules for addresses and options.
 */
@NullMarked
package io.hv.loop.host;

import org.jspecify.annotations.NullMarked;
