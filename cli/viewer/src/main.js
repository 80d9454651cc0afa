// Holds the view state, and connects the controls to the renderers.

const lastKeyframeIndex = timeline.keyframes.length - 1;
const timeSlider = getElement("timeline", HTMLInputElement);
const cutSlider = getElement("cut", HTMLInputElement);
const playButton = getElement("play", HTMLButtonElement);
const endpointLists = {
  emitter: getElement("emitter", HTMLSelectElement),
  listener: getElement("listener", HTMLSelectElement),
};

/** @type {ViewState} */
const viewState = { keyframeIndex: 0, emitter: populateList("emitter"), listener: populateList("listener") };
const viewCamera = new Camera(
  getElement("view", HTMLElement),
  getElement("overlay", HTMLElement),
  requestRedraw,
);
const markerLayer = new MarkerLayer(updateState);
const noteTrack = new NoteTrack(updateState);
const plots = PLOT_SPECS.map(
  (spec) => new Plot(spec, (seconds) => updateState({ keyframeIndex: findKeyframeIndex(seconds) })),
);
const levelCorners = computeLevelCorners();
const glContext = getElement("level", HTMLCanvasElement).getContext("webgl2");
const renderOrigin = toRenderSpace(getEndpoints(viewState).listener?.position ?? [0, 0, 0]);
const levelRenderer = glContext && new LevelRenderer(glContext, renderOrigin, levelCorners);
let isRedrawPending = false;
/** The animation frame request during playback, and otherwise 0. */
let playbackRequestId = 0;

/**
 * Returns the first endpoint's ID, or -1.
 * @param {Role} role
 */
function populateList(role) {
  const list = endpointLists[role];
  const ids = new Set(timeline.keyframes.flatMap((keyframe) => keyframe[`${role}s`].map(({ id }) => id)));
  ids.forEach((id) => list.append(new Option(labels.get(id), String(id))));
  list.addEventListener("change", () => {
    const id = Number(list.value);
    const hasEndpoint = (/** @type {Keyframe3D} */ keyframe) =>
      keyframe[`${role}s`].some((endpoint) => endpoint.id === id);
    const keyframeIndex = hasEndpoint(timeline.keyframes[viewState.keyframeIndex])
      ? viewState.keyframeIndex
      : timeline.keyframes.findIndex(hasEndpoint);
    updateState({ [role]: id, keyframeIndex });
    fitSelection();
  });
  return [...ids][0] ?? -1;
}

/** @param {Partial<ViewState>} change */
function updateState(change) {
  Object.assign(viewState, change);
  endpointLists.emitter.value = String(viewState.emitter);
  endpointLists.listener.value = String(viewState.listener);
  const timeText = `${timeline.keyframes[viewState.keyframeIndex].time.toFixed(2)} s`;
  timeSlider.valueAsNumber = viewState.keyframeIndex;
  timeSlider.ariaValueText = timeText;
  getElement("time", HTMLOutputElement).value = timeText;
  drawPanel(viewState);
  noteTrack.draw(viewState);
  plots.forEach((plot) => plot.draw(viewState));
  requestRedraw();
}

function requestRedraw() {
  if (isRedrawPending) return;
  isRedrawPending = true;
  requestAnimationFrame(() => {
    isRedrawPending = false;
    const cut = createCut(viewState, cutSlider.value === cutSlider.max ? 1e30 : cutSlider.valueAsNumber);
    levelRenderer?.draw(viewCamera, viewState.keyframeIndex, cut);
    drawOverlay(viewCamera, viewState, cut);
    markerLayer.draw(viewCamera, viewState);
  });
}

/** @param {Vector[]} [extraPoints] */
function fitSelection(extraPoints = []) {
  const positions = Object.values(getEndpoints(viewState)).flatMap((endpoint) =>
    endpoint ? [endpoint.position] : [],
  );
  const points = [...positions, ...getPathVertices(viewState), ...extraPoints].map(toRenderSpace);
  viewCamera.fitPoints(points.length > 0 ? points : levelCorners, 4);
  requestRedraw();
}

/** @param {boolean} isPlaying */
function setPlaying(isPlaying) {
  cancelAnimationFrame(playbackRequestId);
  playbackRequestId = 0;
  playButton.textContent = isPlaying ? "Pause" : "Play";
  if (!isPlaying) return;
  if (viewState.keyframeIndex === lastKeyframeIndex) updateState({ keyframeIndex: 0 });
  let seconds = timeline.keyframes[viewState.keyframeIndex].time;
  let previousMs = performance.now();
  const advancePlayback = () => {
    // The user may have moved the slider since the previous frame.
    if (findKeyframeIndex(seconds) !== viewState.keyframeIndex)
      seconds = timeline.keyframes[viewState.keyframeIndex].time;
    const nowMs = performance.now();
    seconds += (nowMs - previousMs) / 1000;
    previousMs = nowMs;
    const keyframeIndex = findKeyframeIndex(seconds);
    if (keyframeIndex !== viewState.keyframeIndex) updateState({ keyframeIndex });
    playbackRequestId = requestAnimationFrame(advancePlayback);
    if (keyframeIndex === lastKeyframeIndex) setPlaying(false);
  };
  playbackRequestId = requestAnimationFrame(advancePlayback);
}

function updateLayout() {
  noteTrack.updateLayout();
  updateState({});
}

document.title = `${timeline.title} · Sonotrace`;
getElement("title", HTMLElement).textContent = timeline.title;
const notices = [...timeline.notices];
if (timeline.level.isDecimated)
  notices.push("The level is too large for a page, so only its larger triangles are drawn.");
if (!levelRenderer) notices.push("This browser does not support WebGL 2, so the level is not drawn.");
getElement("notices", HTMLElement).append(...notices.map((notice) => createElement("p", notice)));

timeSlider.max = String(lastKeyframeIndex);
timeSlider.addEventListener("input", () => updateState({ keyframeIndex: timeSlider.valueAsNumber }));
playButton.addEventListener("click", () => setPlaying(playbackRequestId === 0));
getElement("tools", HTMLElement).addEventListener("input", requestRedraw);
getElement("fit-sound", HTMLElement).addEventListener("click", () => fitSelection());
getElement("fit-level", HTMLElement).addEventListener("click", () => {
  viewCamera.fitPoints(levelCorners, 1);
  requestRedraw();
});
addEventListener("resize", updateLayout);

updateLayout();
fitSelection(
  timeline.keyframes.flatMap(({ listeners }) =>
    listeners.filter(({ id }) => id === viewState.listener).map(({ position }) => position),
  ),
);
