package io.hv.http.server;

import io.hv.http.Handler;
import io.hv.http.body.BytesBody;
import io.hv.http.body.Loops;
import io.hv.http.codec.Encoder;
import io.hv.loop.EventLoop;
import java.util.HashSet;
import java.util.Set;

/** What the connections of one server on one loop share. It belongs to that loop. */
final class Worker {
  final Site site;
  final EventLoop loop;
  final Handler handler;
  final Site.RequestMaker requests;
  final Limits limits;
  final Encoder encoder = new Encoder();
  final DateField date;
  final Traffic traffic;

  /** Large bodies in memory that are being sent. One that many replies share counts once. */
  final Set<BytesBody> bodiesOut = new HashSet<>();

  Worker(Site site, EventLoop loop, Handler handler, Site.RequestMaker requests, Limits limits) {
    this.site = site;
    this.loop = loop;
    this.handler = handler;
    this.requests = requests;
    this.limits = limits;
    this.date = new DateField(loop);
    this.traffic = new Traffic(loop);
  }

  void report(Throwable failure) {
    Loops.report(loop, failure);
  }
}
