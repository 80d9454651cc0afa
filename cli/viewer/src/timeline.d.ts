// The data that `sono view` embeds in the page. Positions are in the host's axes and units.

type Vector = [number, number, number];
type Role = "listener" | "emitter";

interface Timeline {
  title: string;
  /** Remarks on the input as a whole. */
  notices: string[];
  /** The notes of the scene's waypoints, in order of time. Each has a keyframe. */
  notes: { time: number; text: string }[];
  space: { unitsPerMetre: number; zUp: boolean; rightHanded: boolean };
  /** The column names of each result table. */
  columns: string[][];
  /** Unique names, by endpoint ID. */
  names: Record<string, string>;
  level: { isDecimated: boolean; meshes: { vertices: string; indices: string }[]; instances: Instance[] };
  keyframes: Keyframe3D[];
  /** Deduplicated JSON texts, which keyframes reference by index. */
  pool: string[];
}

interface Instance {
  meshIndex: number;
  /** Three axes, then the translation. */
  transform: number[];
  /** The half-open range of keyframe indices in which it exists. */
  start: number;
  end: number | null;
}

interface Endpoint {
  id: number;
  position: Vector;
}

/** The DOM already defines `Keyframe`. */
interface Keyframe3D {
  time: number;
  listeners: Endpoint[];
  /** `points` is the pool index of a `Vector[]`. */
  emitters: (Endpoint & { points: number; isStopped: boolean })[];
  /** The pool entry is an `Explanation`. */
  explanations: [emitterId: number, listenerId: number, poolIndex: number][];
  /** The pool entry has a number for each column. */
  rows: [table: number, endpointId: number, listenerId: number, poolIndex: number][];
}

/** Literal text and names from the user's files. */
type Sentence = (string | { name: string })[];

interface Wall {
  name: Sentence;
  material: Sentence;
  thicknessMetres: number;
  isThinSurface: boolean;
  lossDb: number[];
  entry: Vector;
  exit: Vector;
}

interface Explanation {
  reason: Sentence;
  rays: [end: Vector, hit?: Vector][];
  /** The nearest of `wallCount` walls. */
  walls: Wall[];
  wallCount: number;
  path: Vector[];
  /** The shorter path that doors block, and the point at which it enters each. Both can be empty. */
  blockedPath: Vector[];
  blockedPathHits: Vector[];
}

/** The user's selection. An ID is -1 if the timeline has no such endpoint. */
interface ViewState {
  keyframeIndex: number;
  emitter: number;
  listener: number;
}

/** The clipping surface, in render space. */
interface Cut {
  start: Vector;
  /** The horizontal gradient of the fraction from the start to the end, in x and z. The height difference is in y. */
  slope: Vector;
}
