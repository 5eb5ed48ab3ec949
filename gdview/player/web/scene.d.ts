/** The records of gdview/scene.py, as they arrive. */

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
}
export interface Figure {
  data: object[];
  layout: any;
  square?: boolean;
}
export interface Still {
  figure: Figure;
  axes: Axis[];
  heights: Numbers | null;
  azimuth: number;
  stamp: string;
}

export interface Mark {
  kind: "trail" | "curve" | "line" | "dots" | "star";
  at: Channel[];
  track: number;
  colour: string | null;
  label: string;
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
}

export interface Card {
  tracks: number[];
  panels: Panel[];
}
export interface Switch {
  key: string;
  name: string;
  options: Record<string, string>;
}
export interface Scenery {
  stills: Record<string, Still>;
  cards: Card[];
  switches: Switch[];
  below: Panel[];
}

export interface Track {
  rate: string;
  kind: string;
  heading: string;
  reason: string;
  channels: Record<string, Numbers>;
}

export interface Motion {
  scenery: string;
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
