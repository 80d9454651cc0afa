// Draws the selected pair's rays, walls, paths and reflection points over the level, with no depth test.
/* exported drawOverlay */

/** @param {string} name */
function getThemeColour(name) {
  return getComputedStyle(document.body).getPropertyValue(`--${name}`);
}

/** @param {string} layer */
function isLayerVisible(layer) {
  return getElement(`show-${layer}`, HTMLInputElement).checked;
}

/**
 * @param {Camera} camera
 * @param {ViewState} state
 * @param {Cut} cut
 */
function drawOverlay(camera, state, cut) {
  const context = resetCanvas(getElement("overlay", HTMLCanvasElement));
  const explanation = getExplanation(state);
  const { listener, emitter } = getEndpoints(state);
  context.lineCap = "round";
  context.lineJoin = "round";
  /** @type {(points: Vector[], colourName: string, width: number, dashes?: number[]) => void} */
  const drawPolyline = (points, colourName, width, dashes = []) => {
    context.beginPath();
    points.forEach((point, index) => {
      const [x, y] = camera.projectPoint(toRenderSpace(point));
      // A canvas omits a segment of zero length, which here is a dot.
      context.lineTo(x + 0.01 * index, y);
    });
    context.strokeStyle = getThemeColour(colourName);
    context.lineWidth = width;
    context.setLineDash(dashes);
    context.stroke();
  };

  if (emitter && isLayerVisible("points")) {
    context.fillStyle = getThemeColour("points");
    for (const point of /** @type {Vector[]} */ (getPooledValue(emitter.points)).map(toRenderSpace)) {
      const [x, y] = camera.projectPoint(point);
      if (isBelowCut(point, cut)) context.fillRect(x - 1.5, y - 1.5, 3, 3);
    }
  }
  if (!explanation || !listener) return;
  for (const [end, hit] of isLayerVisible("rays") ? explanation.rays : []) {
    drawPolyline([listener.position, hit ?? end], hit ? "blocked" : "clear", 1.2);
    if (hit) drawPolyline([hit, end], "blocked", 0.8, [2, 5]);
  }
  if (isLayerVisible("path")) {
    drawPolyline(explanation.blockedPath, "path", 2, [5, 6]);
    explanation.blockedPathHits.forEach((hit) => drawPolyline([hit, hit], "blocked", 11));
    drawPolyline(explanation.path, "path", 3);
    explanation.path.slice(1, -1).forEach((vertex) => drawPolyline([vertex, vertex], "path", 8));
  }
  if (isLayerVisible("walls"))
    explanation.walls.forEach(({ entry, exit }) => drawPolyline([entry, exit], "wall", 8));
}
