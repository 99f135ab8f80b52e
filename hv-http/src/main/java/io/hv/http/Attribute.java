package io.hv.http;

/**
 * The key of a value that travels with a request, as from a filter to a handler. Keys are equal
 * only to themselves, so keep each in a constant.
 *
 * @param <T> the type of the value
 * @see Request#with
 */
@SuppressWarnings("UnusedTypeParameter") // It types Request.with and Request.attribute.
public final class Attribute<T> {
  private final String name;

  private Attribute(String name) {
    this.name = name;
  }

  /** Makes a new key. The name is only for {@link #toString}. */
  public static <T> Attribute<T> named(String name) {
    return new Attribute<>(name);
  }

  @Override
  public String toString() {
    return name;
  }
}
