package io.hv.examples;

import static io.hv.examples.TodoStore.JSON;
import static java.util.Objects.requireNonNullElse;

import io.hv.examples.TodoStore.Item;
import io.hv.http.EventStream;
import io.hv.http.Handler;
import io.hv.http.HttpException;
import io.hv.http.Request;
import io.hv.http.Response;
import io.hv.http.Router;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * A JSON API in plain blocking style, with live updates. {@code /events} begins with the whole
 * {@code list}, and goes on with each item that is {@code saved} or {@code deleted}.
 *
 * <p>A change and its event share this object's lock, so every watcher sees the store's order. The
 * lock is held while the disk works, so only virtual threads take it, never a loop.
 */
final class TodoApi implements EventStream.Listener {
  private static final int MAX_ITEMS = 1000;
  private static final int MAX_TITLE_CHARS = 200;

  /** A request's body. A field that is left out keeps its value. */
  record Change(@Nullable String title, @Nullable Boolean done) {}

  private final TodoStore store;
  private final Set<EventStream> watchers = ConcurrentHashMap.newKeySet();

  TodoApi(TodoStore store) {
    this.store = store;
  }

  Router routes() {
    return new Router()
        .get("/todos", Handler.blocking(_ -> json(store.all())))
        .post("/todos", Handler.blocking(this::create))
        .get("/todos/{id}", Handler.blocking(request -> json(find(request))))
        .patch("/todos/{id}", Handler.blocking(this::update))
        .delete("/todos/{id}", Handler.blocking(this::delete))
        .get("/events", _ -> Response.events(this))
        .onError(HttpException.class, (_, refusal) -> explain(refusal));
  }

  private synchronized Response create(Request request) throws IOException {
    if (store.all().size() >= MAX_ITEMS) {
      throw new HttpException(409, "the list is full at " + MAX_ITEMS + " items: delete one");
    }
    Item item = save(new Item(store.nextId(), "", false), read(request));
    return json(item).withStatus(201).withHeader("Location", "/todos/" + item.id());
  }

  private synchronized Response update(Request request) throws IOException {
    return json(save(find(request), read(request)));
  }

  private synchronized Response delete(Request request) throws IOException {
    Item item = find(request);
    store.delete(item.id());
    publish("deleted", item);
    return Response.of(204);
  }

  private Item save(Item old, Change change) throws IOException {
    String title = requireNonNullElse(change.title, old.title()).strip();
    if (title.isEmpty() || title.codePointCount(0, title.length()) > MAX_TITLE_CHARS) {
      throw new HttpException(400, "give a title of 1 to " + MAX_TITLE_CHARS + " characters");
    }
    Item item = new Item(old.id(), title, requireNonNullElse(change.done, old.done()));
    store.save(item);
    publish("saved", item);
    return item;
  }

  private Item find(Request request) {
    String id = request.pathParam("id");
    return store
        .find(id.matches("\\d{1,18}") ? Long.parseLong(id) : -1)
        .orElseThrow(() -> new HttpException(404, "there is no item " + id));
  }

  private static Change read(Request request) {
    // Another site's page can post a form here, but a browser does not let it send this type.
    if (!request.header("Content-Type").orElse("").matches("(?i)application/json\\s*(;.*)?")) {
      throw new HttpException(415, "send Content-Type: application/json, as curl --json does");
    }
    try {
      Change change = JSON.readValue(request.bytes(), Change.class);
      return requireNonNullElse(change, new Change(null, null));
    } catch (JacksonException e) {
      // Jackson's own message names Java classes, which mean nothing to a client.
      String field = e.getPath().isEmpty() ? null : e.getPath().getFirst().getPropertyName();
      String fault = field == null ? "the body is not one JSON object" : "cannot take " + field;
      throw new HttpException(400, fault + ": send title (text), done (true or false) or both");
    }
  }

  private static Response explain(HttpException refusal) {
    return json(Map.of("error", String.valueOf(refusal.getMessage()))).withStatus(refusal.status());
  }

  private static Response json(Object value) {
    return Response.json(JSON.writeValueAsString(value) + "\n");
  }

  private void publish(String name, Item item) {
    String data = JSON.writeValueAsString(item);
    watchers.forEach(watcher -> watcher.send(name, data));
  }

  @Override
  public void onOpen(EventStream events) {
    events.loop().offload(() -> watch(events));
  }

  private synchronized boolean watch(EventStream events) {
    watchers.add(events);
    // A failed send means that onClose may have come already, too early to remove it.
    return events.send("list", JSON.writeValueAsString(store.all())) || watchers.remove(events);
  }

  @Override
  public void onClose(EventStream events) {
    watchers.remove(events);
  }
}
