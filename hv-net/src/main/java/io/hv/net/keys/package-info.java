/**
 * Reads keys and certificates from PEM and PKCS#12 files into an {@code SSLContext}, and chooses
 * the certificate for a handshake. It knows nothing of sockets or loops.
 */
@NullMarked
package io.hv.net.keys;

import org.jspecify.annotations.NullMarked;
