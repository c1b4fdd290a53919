// The C++ library's options, under the same names. Lengths are in metres.

export type Axis = 'plus_x' | 'minus_x' | 'plus_y' | 'minus_y' | 'plus_z' | 'minus_z';

export interface InputFile {
  /** It may have folders, such as `textures/skin.png`. */
  name: string;
  /** A `Blob` is read only if it is needed, and only in a web worker. */
  bytes: Uint8Array | ArrayBuffer | Blob;
}

export interface Watched {
  /** Is told how far a long task has come, from 0 to 1. If it throws, so does the job. */
  watch?: (task: string, share: number) => void;
}

export interface Linked {
  /** Files that the inputs may name: textures, buffers, material libraries, Maya references. */
  linked?: readonly InputFile[];
}

/** Past one of these, reading throws `too_large`. */
export interface Limits {
  /** 1 GiB unless given. */
  file_bytes?: number;
  expansion_bytes?: number;
  expansion_ratio?: number;
  nesting?: number;
  image_pixels?: number;
  nodes?: number;
  node_depth?: number;
  points?: number;
  clips?: number;
  clip_seconds?: number;
}

export interface ReadOptions {
  limits?: Limits;
  /** For a file that is wrong or silent about its space: its up axis, and its unit in metres. */
  input_up?: Axis;
  input_scale?: number;
  /** The Windows code page, such as 932, of names that are not UTF-8. */
  code_page?: number;
  /** Extends each clip over the keys outside the range that its file states. */
  whole_take?: boolean;
}

export interface WriteOptions {
  /** How far compression may move the surface. */
  tolerance?: number;
  /** For the formats that can be in another space than right-handed, Y up, facing +Z. */
  space?: {
    up?: Axis;
    forward?: Axis;
    handedness?: 'right' | 'left';
    metres_per_unit?: number;
    flip_v?: boolean;
  };
  /** Makes a glTF or a `.sinew` as small as `tolerance` allows. The glTF then needs meshopt. */
  compress?: boolean;
}

export interface Edits {
  /** Drops the frames at either end in which nothing moves. */
  trim?: boolean;
  root_motion?: 'keep' | 'strip' | 'ground';
  /** Removes the nodes that move no mesh, but for `kept_joints`. */
  prune_joints?: boolean;
  kept_joints?: readonly string[];
  /** Resamples at this many frames a second. */
  rate?: number;
  /** Leaves out the keys without which the surface stays this near. */
  thin?: number;
  drop_meshes?: boolean;
  /** Removes a rig's controls and helper chains. */
  drop_controls?: boolean;
  /** Clips whose gap is closed, and which are marked as loops. */
  loops?: readonly string[];
}

export interface ConvertOptions {
  read?: ReadOptions;
  write?: WriteOptions;
  /** To keep: names, numbers, or patterns with `*`. */
  clips?: readonly string[];
  /** Fits each point to this many influences. three.js takes 4, and Babylon.js 8. */
  max_influences?: number;
  /** Whether to read the output back and measure it. It is on unless turned off. */
  verify?: boolean;
  /** Of that check: 0.001 unless given. */
  tolerance?: number;
  /** Gives no outputs unless the conversion is verified. */
  strict?: boolean;
  edits?: Edits;
  textures?: { max_size?: number; format?: 'png' | 'jpeg' | 'webp'; tangents?: boolean };
  /** Joins the meshes that share a material. */
  join_meshes?: boolean;
  /** Splits each mesh whose palette has more joints. */
  max_joints?: number;
}

export interface CheckOptions {
  /** Ids of rules to leave out. */
  ignore?: readonly string[];
  /** What the engine takes on one point: 4 unless given. */
  max_influences?: number;
}

export interface FixOptions {
  check?: CheckOptions;
  /** Repairs to make besides the safe ones. */
  rules?: readonly string[];
}

export interface DiffOptions {
  tolerance?: number;
  /** Compares only what shapes or moves the character. */
  quick?: boolean;
  meshes?: readonly string[];
  clips?: readonly string[];
  /** Measures from points to faces, for meshes whose points do not correspond. */
  surface?: boolean;
}

/** With nothing set, it is the stored pose. */
export interface Moment {
  /** A name, or else a number from 0. */
  clip?: string;
  seconds?: number;
  frame?: number;
  bind_pose?: boolean;
}
