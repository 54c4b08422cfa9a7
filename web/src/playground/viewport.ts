// What an editor shows of its text, which is all that the worker marks.

import type { EditorView } from "@codemirror/view";

export interface Viewport {
  from: number;
  to: number;
  /** The columns in view, if the lines are long. */
  left?: number;
  right?: number;
}

const longLine = 500;
/** Columns are rounded outwards to this, with as many to spare, so that a little scrolling needs no new marks. */
const columnStep = 50;
const spareLines = 1;

/** CodeMirror draws far more than is on the screen, which is cheap to mark unless the lines are long. */
export function drawnPart(view: EditorView): Viewport {
  // In a line of megabytes, the first range is the little that is drawn at its start.
  const ranges = view.visibleRanges;
  const to = ranges.at(-1)?.to ?? 0;
  return { from: ranges.find((range) => to - range.from < 100_000)?.from ?? 0, to };
}

export function hasLongLines(view: EditorView): boolean {
  return !view.lineWrapping && view.viewportLineBlocks.some((line) => line.length > longLine);
}

/** The lines and columns on the screen. This reads the layout, so it belongs in a measurement. */
export function partOnScreen(view: EditorView): Viewport {
  const box = view.scrollDOM.getBoundingClientRect();
  const spare = spareLines * view.defaultLineHeight;
  const lines = view.viewportLineBlocks.filter(
    (line) => view.documentTop + line.bottom > box.top - spare && view.documentTop + line.top < box.bottom + spare,
  );
  let left = Number.POSITIVE_INFINITY;
  let right = 0;
  let from: number | undefined;
  let to = 0;
  // Wide characters and badges make a column's place differ from line to line.
  for (const line of lines) {
    const y = view.documentTop + (line.top + line.bottom) / 2;
    const start = view.posAtCoords({ x: box.left, y }, false);
    const end = view.posAtCoords({ x: box.right, y }, false);
    from ??= Math.max(start - 2 * columnStep, line.from);
    to = end;
    if (start === end) continue;
    left = Math.min(left, start - line.from);
    right = Math.max(right, end - line.from);
  }
  if (from === undefined || left > right) return drawnPart(view);
  return {
    from,
    to,
    left: Math.max(Math.floor(left / columnStep) - 1, 0) * columnStep,
    right: (Math.ceil(right / columnStep) + 1) * columnStep,
  };
}

/**
 * The part of a wrapped text that is on the screen, with half as much to spare on each side. A part that was chosen earlier
 * is kept while it still covers the screen. This reads the layout, so it belongs in a measurement.
 */
export function partAroundScreen(view: EditorView, earlier: Viewport | undefined): Viewport {
  const { left, top } = view.scrollDOM.getBoundingClientRect();
  const { clientWidth, clientHeight, scrollTop } = view.scrollDOM;
  const screenful =
    Math.ceil(clientHeight / view.defaultLineHeight + 1) * Math.ceil(clientWidth / view.defaultCharacterWidth);
  const first = scrollTop > 0 ? view.posAtCoords({ x: left, y: top }, false) : 0;
  const covers = earlier && earlier.from <= first && first + screenful <= earlier.to;
  if (covers && earlier.to - earlier.from <= 3 * screenful) return earlier;
  const spare = Math.ceil(screenful / 2);
  return { from: Math.max(first - spare, 0), to: first + screenful + spare };
}
