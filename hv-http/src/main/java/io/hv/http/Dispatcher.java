package io.hv.http;

import io.hv.http.routing.Deferred;
import io.hv.http.routing.Route;
import io.hv.http.routing.RouteTree;
import java.util.List;
import java.util.Set;

/** What a {@link Router} becomes once it is finished. Immutable; its handlers never throw. */
final class Dispatcher implements Handler {
  record ErrorHook<T extends Throwable>(Class<T> type, Router.ErrorHandler<? super T> handler) {
    boolean takes(Throwable failure) {
      return failure instanceof HttpException
          ? type == HttpException.class
          : type.isInstance(failure);
    }

    Reply answer(Request request, Throwable failure) throws Exception {
      return handler.handle(request, type.cast(failure));
    }
  }

  private final RouteTree tree = new RouteTree();
  private final Handler notFound;
  private final List<ErrorHook<?>> errorHooks;

  Dispatcher(List<Route> routes, Handler notFound, List<ErrorHook<?>> errorHooks) {
    routes.forEach(tree::add);
    this.notFound = notFound;
    this.errorHooks = errorHooks;
  }

  static Reply notFound(Request request) {
    return Reply.failed(new HttpException(404, "Not Found"));
  }

  /** Returns this with filters in front of it. */
  Handler behind(List<Filter> filters) {
    if (filters.isEmpty()) {
      return this;
    }
    Handler chain = this;
    for (Filter filter : filters.reversed()) {
      Handler next = chain;
      Handler step = request -> filter.filter(request, next);
      chain = request -> guarded(step, request);
    }
    Handler first = chain;
    return request -> first.handle(request.withBodyHidden());
  }

  @Override
  public Reply handle(Request request) {
    if (request.target().equals("*")) {
      return Response.of(204);
    }
    Route route = tree.find(request.method(), request.target());
    return route == null
        ? guarded(this::withoutRoute, request)
        : guarded(route.handler(), request.withMatch(route.pattern()));
  }

  private Reply withoutRoute(Request request) throws Exception {
    Set<String> methods = tree.methods(request.target());
    if (isMissingFile(request)) {
      methods.remove("GET");
    }
    if (methods.isEmpty()) {
      return notFound.handle(request);
    }
    if (methods.contains("GET")) {
      methods.add("HEAD");
    }
    methods.add("OPTIONS");
    String allow = String.join(", ", methods);
    Reply reply =
        request.method().equals("OPTIONS")
            ? Response.of(204)
            : recover(request, new HttpException(405, "Method Not Allowed: use " + allow));
    return reply.map(response -> response.withHeader("Allow", allow));
  }

  /** A route for files matches every path below it, but has only those that exist. */
  private boolean isMissingFile(Request request) {
    Route route = tree.find("GET", request.target());
    return route != null
        && route.handler() instanceof StaticFiles files
        && files.find(request.withMatch(route.pattern())) == null;
  }

  private Reply guarded(Handler handler, Request request) {
    Reply reply = Deferred.attempt(handler, request);
    return reply instanceof Response ? reply : reply.recover(failure -> recover(request, failure));
  }

  private Reply recover(Request request, Throwable failure) throws Exception {
    for (ErrorHook<?> hook : errorHooks) {
      if (hook.takes(failure)) {
        return hook.answer(request, failure);
      }
    }
    return failure instanceof HttpException refusal ? refusal.toResponse() : Reply.failed(failure);
  }
}
