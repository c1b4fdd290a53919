// The keys are those that the `sinew` program prints with `--json`.

export interface MemoryFile {
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
}

export interface FileFormat {
  name: string;
  /** With its dot. */
  extension: string;
  can_read: boolean;
  can_write: boolean;
  is_weights_only: boolean;
  compresses: boolean;
}

export interface RuleInfo {
  id: string;
  summary: string;
  repair: 'none' | 'on_request' | 'safe';
  remedy: string;
}

/** Something that was skipped, changed or could not be held. */
export interface ReportEntry {
  severity: 'note' | 'warning';
  id: string;
  message: string;
  count: number;
  /** It shapes or moves the character, so no conversion is verified. */
  loss: boolean;
  file: string | null;
}

export interface Description {
  format: string;
  bounds: { min: [number, number, number]; max: [number, number, number] } | null;
  /** A root's parent is -1. */
  nodes: { name: string; parent: number; kind: string }[];
  meshes: {
    name: string;
    points: number;
    faces: number;
    triangles: number;
    uv_sets: string[];
    color_sets: string[];
    morphs: string[];
    skinning: string | null;
    max_influences: number;
    unweighted_points: number;
    influences: { joint: string; points: number; weight_sum: number }[];
  }[];
  instances: { node: number; mesh: number; visible: boolean }[];
  materials: { name: string; textures: { role: string; image: string; found: boolean }[] }[];
  clips: {
    name: string;
    duration: number;
    rate: number;
    source_start: number;
    loop: boolean;
    events: { name: string; time: number }[];
    tracks: number;
  }[];
  /** The node for each role that was found. */
  humanoid: Record<string, string> | null;
  report: ReportEntry[];
}

export interface Conversion {
  /** The first is the one that was named, and any others go beside it. */
  outputs: MemoryFile[];
  /** Every point is within the tolerance at all times, and no shape or motion was lost. */
  verified: boolean;
  /** Why it is not. */
  reasons: string[];
  /** Those two as the lines that `sinew convert` prints. */
  verdict: string;
  verification: { passed: boolean; max_mm: number; rms_mm: number; cause: string | null } | null;
  /** Only for a `.sinew`. */
  packing: { file_bytes: number; clip_bytes: number; error_mm: number } | null;
  report: ReportEntry[];
}

export interface Finding {
  rule: string;
  severity: 'error' | 'warning' | 'note';
  message: string;
  count: number;
  place: {
    mesh?: string;
    point?: number;
    face?: number;
    node?: string;
    clip?: string;
    time?: number;
  };
  /** How far the surface is from where it should be. */
  effect_mm: number | null;
  remedy: string;
}

export interface Change {
  rule: string;
  message: string;
  moved_mm: number;
}

export interface Diff {
  same: boolean;
  max_mm: number;
  rms_mm: number;
  points: number;
  poses: number;
  worst: {
    mesh: string;
    point: number;
    joint: string;
    clip: string | null;
    time: number;
    bent_joint: string | null;
    morph?: string;
  };
  differences: { kind: string; message: string }[];
  not_compared: string[];
  sampled: boolean;
  /** All of that as the lines that `sinew diff` prints. */
  verdict: string;
}
