package io.hv.bench.harness;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Draws ratios as bars that leave a line at 1x, on a scale of doublings: a win goes as far right as
 * the same loss goes left. The colours are of middle lightness, to suit light and dark pages alike.
 */
public final class Chart {
  private static final int WIDTH = 800;
  private static final int LABELS_END = 320;
  private static final int PLOT_START = 345;
  private static final int PLOT_WIDTH = 340;
  private static final int TOP = 56;
  private static final int STEP = 26;
  private static final String INK = "#717b88";
  private static final String AHEAD = "#2f81d8";
  private static final String BEHIND = "#d1701c";

  private final Map<String, String> labels;
  private final List<Bar> bars = new ArrayList<>();

  /** Takes the label, as SVG text, for the name of each row that is to be drawn. */
  public Chart(Map<String, String> labels) {
    this.labels = labels;
  }

  /** Draws the row's first figure against the peer of its first target, if both of them ran. */
  public void add(Result result) {
    String label = labels.get(result.row().name());
    Map<String, Samples> field = result.field(0);
    Samples hv = field.get(Contender.HV);
    if (label == null || hv == null) {
      return;
    }
    result.row().figures().getFirst().targets().stream()
        .limit(1)
        .flatMap(target -> target.rival(field).stream())
        .forEach(
            peer ->
                bars.add(
                    new Bar(label, peer, requireNonNull(field.get(peer)).median() / hv.median())));
  }

  /** The whole file. */
  public String svg() {
    int least = (int) Math.floor(bars.stream().mapToDouble(Bar::doublings).reduce(0, Math::min));
    int most = (int) Math.ceil(bars.stream().mapToDouble(Bar::doublings).reduce(1, Math::max));
    double unit = (double) PLOT_WIDTH / (most - least);
    long level = Math.round(PLOT_START - least * unit);
    int bottom = TOP + bars.size() * STEP;
    StringBuilder svg = new StringBuilder();
    for (int tick = least; tick <= most; tick++) {
      long x = level + Math.round(tick * unit);
      svg.append(box(x, TOP - 4, 1, bottom - TOP + 8, tick == 0 ? INK : INK + "33"));
      svg.append(text(x, TOP - 10, "middle", Report.number(Math.pow(2, tick)) + "x"));
    }
    int y = TOP;
    for (Bar bar : bars) {
      long end = level + Math.round(bar.doublings() * unit);
      String colour = bar.ratio < 1 ? BEHIND : AHEAD;
      String ratio = Report.number(bar.ratio) + "x " + bar.peer;
      svg.append(text(LABELS_END, y + 18, "end", bar.label));
      svg.append(box(Math.min(level, end), y + 5, Math.abs(end - level), STEP - 10, colour));
      svg.append(text(Math.max(level, end) + 6, y + 18, "start", ratio));
      y += STEP;
    }
    String title = "The peer's time or memory over hv's: right of 1x, hv is ahead";
    return """
    <svg xmlns="http://www.w3.org/2000/svg" width="%1$s" height="%2$s" viewBox="0 0 %1$s %2$s" \
    role="img" font-family="system-ui, sans-serif" font-size="14" fill="%3$s">
    <title>%4$s</title>
    %5$s%6$s</svg>
    """
        .formatted(WIDTH, bottom + 12, INK, title, text(WIDTH / 2, 18, "middle", title), svg);
  }

  private static String box(long x, int y, long width, int height, String colour) {
    return "<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"%s\" fill=\"%s\"/>\n"
        .formatted(x, y, width, height, colour);
  }

  private static String text(long x, int y, String anchor, String text) {
    return "<text x=\"%s\" y=\"%s\" text-anchor=\"%s\">%s</text>\n".formatted(x, y, anchor, text);
  }

  private record Bar(String label, String peer, double ratio) {
    double doublings() {
      return Math.log(ratio) / Math.log(2);
    }
  }
}
