// The selected pair's reason, positions and walls.
/* exported drawPanel */

/** @param {Wall} wall */
function createWallRow({ name, material, thicknessMetres, isThinSurface, lossDb }) {
  const thickness =
    thicknessMetres < 1
      ? `${Number((thicknessMetres * 100).toPrecision(2))} cm`
      : `${thicknessMetres.toFixed(1)} m`;
  /** @type {Sentence[]} */
  const cells = [
    name,
    material,
    [isThinSurface ? `${thickness}, nominal` : thickness],
    [lossDb.map((band) => band.toFixed(0)).join("/")],
  ];
  return createElement("tr", ...cells.map((cell) => createElement("td", ...createSentence(cell))));
}

/** @param {ViewState} state */
function drawPanel(state) {
  const explanation = getExplanation(state);
  const endpoints = getEndpoints(state);
  const missingRole = endpoints.listener ? "emitter" : "listener";
  const missingMessage =
    state[missingRole] < 0
      ? `There is no ${missingRole}.`
      : `This ${missingRole} does not exist at this time.`;
  getElement("reason", HTMLElement).replaceChildren(
    ...createSentence(explanation?.reason ?? [missingMessage]),
  );

  const positions = Object.values(endpoints)
    .filter((endpoint) => endpoint !== undefined)
    .map(({ id, position }) => createSentence([{ name: timeline.names[id] }, ` at ${position.join(", ")}`]));
  getElement("positions", HTMLElement).replaceChildren(
    ...positions.map((sentence) => createElement("p", ...sentence)),
  );

  const rows = explanation?.walls.map(createWallRow) ?? [];
  if (explanation && explanation.wallCount > rows.length)
    rows.push(createElement("tr", createElement("td", `and ${explanation.wallCount - rows.length} more`)));
  getElement("wall-rows", HTMLElement).replaceChildren(...rows);
  getElement("walls", HTMLElement).hidden = rows.length === 0;
}
