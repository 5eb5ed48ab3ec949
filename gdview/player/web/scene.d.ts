/** The records of gdview/scene/records.py, as they arrive. */

export interface Numbers {
  data: Float64Array;
  shape: number[];
}
export type Channel = string | Numbers;
export type Switches = Record<string, string>;
export interface Axis {
  title: string;
  low: number;
  high: number;
  log: boolean;
  whole: boolean;
}
export interface Figure {
  data: { mode?: string; fill?: string; marker?: { size: number }; x: Numbers; y: Numbers }[];
  layout: any;
}
export interface Still {
  figure: Figure;
  axes: Axis[];
  heights: Numbers | null;
  mesh: Numbers | null;
  azimuth: number;
  stamp: string;
}

export interface Mark {
  kind:
    | "trail"
    | "curve"
    | "ghost"
    | "line"
    | "dashes"
    | "arrow"
    | "dots"
    | "lit"
    | "star"
    | "stems"
    | "fog"
    | "shade"
    | "sides"
    | "squares"
    | "trace"
    | "grips";
  at: Channel[];
  track: number;
  colour: string | null;
  label: string;
  hold: boolean;
  tag: string;
  drag: boolean;
  to: Channel[];
  when: Switches;
}

export interface Panel {
  name: string;
  still: string;
  marks: Mark[];
  main: boolean;
  when: Switches;
  caption: string;
  click: string | null;
  result: string;
  summary: string;
}

export interface Board {
  name: string;
  rows: string[][];
  widths: number[];
  head: string[];
  track: number;
  when: Switches;
  large: boolean;
  answer: boolean;
}

export interface Card {
  boards: Board[];
  tracks: number[];
  panels: Panel[];
}
export interface Switch {
  key: string;
  name: string;
  options: Record<string, string>;
  computed: string[];
}
export interface Scenery {
  stills: Record<string, Still>;
  cards: Card[];
  switches: Switch[];
  below: (Panel | Board)[];
  clock: string;
  working: string[];
  shared: Panel[];
  caption: string;
  note: string;
  paused: string;
  glossary: { pattern: string; meanings: Record<string, string> };
}

export interface Track {
  rate: string;
  kind: string;
  status: string;
  heading: string;
  reason: string;
  name: string;
  subject?: string;
  beta: string;
  ladder: string;
  earlier: string | null;
  channels: Record<string, Numbers>;
}

export interface Dials {
  name: string;
  key: string;
  values: Record<string, Numbers>;
  labels: string[];
  grid: Track;
}

export interface Ladder {
  /** Each track's rate, kind, status, heading and reason. */
  words: string[][];
  /** Each channel as (frames, tracks, ...), and how many frames each track has. */
  channels: Record<string, Numbers>;
  rows: number[];
  dials: Dials | null;
  own: Record<string, Ladder[]>;
  beta: string;
}

export interface Motion {
  replays: number;
  borrowed?: boolean;
  /** Whether it came from a Python that answers edits. */
  live?: boolean;
  presentable: boolean;
  present: boolean;
  link: Record<string, string> | null;
  tracks: Track[];
  steps: number;
  at: number | null;
  switches: Switches;
}

/** A change of settings, on its way to Python. */
export type Edit = (changes: Record<string, unknown>) => void;

/** A place in a panel's frame, which runs from -1 to 1 along every axis. */
export type Point = number[];

/** A still as drawn at one size: where the frame's points fall on it, in CSS pixels. */
export interface View {
  project(point: Point): Point;
  hidden(point: Point): boolean;
  paint(target: HTMLElement): void;
}
