#ifndef SINEW_H
#define SINEW_H

/* Sinew for C99, and for any language that can call C. The C++ header named beside each part says
 * more. Text is UTF-8 and ends in a zero, paths too. Times are in seconds.
 *
 * A handle that is null, destroyed or of another kind gives SINEW_USAGE. Handles may be destroyed
 * in any order, and destroying such a handle does nothing. Threads may share all handles but an
 * animator and a skinner.
 *
 * Every struct that ends in `_options` starts with its own size, so that later releases can add to
 * it: `sinew_options options = {sizeof options};`. Zero in another field is its default, and a null
 * pointer is all the defaults. Structs that are reached through a pointer of their own may grow
 * too. A field or argument of an enum's values is a uint32_t, and so is a flag, which is 0 or 1. */

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(SINEW_C_EXPORTS)
#define SINEW_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define SINEW_API __attribute__((visibility("default")))
#else
#define SINEW_API
#endif

#ifdef __cplusplus
extern "C" {
#endif
/* NOLINTBEGIN(modernize-use-using, readability-identifier-naming) */

#define SINEW_NO_INDEX 0xFFFFFFFFu

typedef struct sinew_asset sinew_asset;
typedef struct sinew_conversion sinew_conversion;
typedef struct sinew_bound_clip sinew_bound_clip;
typedef struct sinew_blend_space sinew_blend_space;
typedef struct sinew_animator sinew_animator;
typedef struct sinew_skinner sinew_skinner;

/* Such as "1.2.3". */
SINEW_API const char* sinew_version(void);

/* Errors: sinew/model/error.hpp. A call that fails sets its output to null or zero. */

typedef enum sinew_status {
    SINEW_OK = 0,
    SINEW_USAGE = 1,
    SINEW_CANNOT_READ = 2,
    SINEW_CANNOT_WRITE = 3,
    SINEW_UNKNOWN_FORMAT = 4,
    SINEW_UNSUPPORTED = 5,
    SINEW_DAMAGED = 6,
    SINEW_TOO_LARGE = 7,
    SINEW_MISMATCH = 8,
    SINEW_CANCELLED = 9,
    SINEW_INTERNAL = 10 /* A fault in Sinew. */
} sinew_status;

typedef struct sinew_error {
    const char* message; /* All the parts together. */
    const char* cause;
    const char* remedy;
    const char* file; /* This and `item` may be empty. */
    const char* item;
    int64_t line; /* From 1, or -1. */
    int64_t byte; /* From 0, or -1. */
} sinew_error;

/* Of this thread's last call that failed, until its next. It is never null. Each text is cut at
 * 4,095 bytes. */
SINEW_API const sinew_error* sinew_last_error(void);

/* Something that a job skipped or changed: sinew/model/report.hpp. */
typedef struct sinew_report_entry {
    const char* id;
    const char* message;
    const char* file;
    size_t count;
    uint32_t is_warning;
    uint32_t is_loss;
} sinew_report_entry;

/* Options: sinew/pipeline/jobs.hpp. */

typedef struct sinew_memory_file {
    const char* name;
    const void* bytes;
    size_t size;
} sinew_memory_file;

enum { SINEW_PLUS_X = 1, SINEW_MINUS_X, SINEW_PLUS_Y, SINEW_MINUS_Y, SINEW_PLUS_Z, SINEW_MINUS_Z };
enum { SINEW_RIGHT_HANDED = 1, SINEW_LEFT_HANDED };
enum { SINEW_ROOT_MOTION_KEEP, SINEW_ROOT_MOTION_STRIP, SINEW_ROOT_MOTION_GROUND };

/* The default is right-handed, Y up, facing +Z, in metres, with UVs from the bottom left. */
typedef struct sinew_space {
    double metres_per_unit;
    uint32_t up;
    uint32_t forward;
    uint32_t handedness;
    uint32_t flip_v;
} sinew_space;

typedef struct sinew_options {
    size_t struct_size;

    const char* const* search_paths;
    size_t search_path_count;
    double input_scale;
    uint32_t input_up;
    uint32_t code_page;
    uint32_t whole_take;

    const char* const* clips; /* To keep: names, numbers, or patterns with `*`. */
    size_t clip_count;
    sinew_space space;
    double tolerance; /* In metres. */
    uint32_t max_influences;
    uint32_t max_joints;
    uint32_t max_texture_size;
    uint32_t root_motion;
    uint32_t join_meshes;
    uint32_t humanoid;
    uint32_t tangents; /* For meshes with a normal map. */
    uint32_t compress; /* This and the next three are ignored on loading. */
    uint32_t no_verify;
    uint32_t strict;
    uint32_t in_place;

    void* user; /* The first argument of each callback. Any thread may call them. */
    void (*watch)(void* user, const char* task, double share);
    /* Nonzero cancels. It is called often, and perhaps by several threads at once. */
    int (*cancel_when)(void* user);
    /* For inputs in memory: returns nonzero if it has set `bytes` and `size` to the linked file of
     * this untrusted name. They are copied before it is called again. */
    int (*resolver)(void* user, const char* name, const void** bytes, size_t* size);
} sinew_options;

/* Converting. The first input is the character, and later ones add clips, meshes or weights. */

typedef struct sinew_conversion_info {
    const char* verdict; /* As the command prints it. */
    const char* json;
    double max_mm;                    /* -1 if nothing was measured. */
    const sinew_memory_file* outputs; /* The main one first. Those on the disk have no bytes. */
    const sinew_report_entry* const* report;
    uint32_t output_count;
    uint32_t report_count;
    uint32_t verified;
} sinew_conversion_info;

/* The extension of `output` names the format. A result that is not verified is still SINEW_OK. */
SINEW_API sinew_status sinew_convert(const char* const* inputs, size_t count, const char* output,
                                     const sinew_options* options, sinew_conversion** conversion);
SINEW_API sinew_status sinew_convert_bytes(const sinew_memory_file* inputs, size_t count,
                                           const char* output, const sinew_options* options,
                                           sinew_conversion** conversion);
/* All that `info` leads to lasts until the conversion is destroyed. */
SINEW_API sinew_status sinew_conversion_get_info(const sinew_conversion* conversion,
                                                 const sinew_conversion_info** info);
SINEW_API void sinew_conversion_destroy(sinew_conversion* conversion);

/* An asset: sinew/runtime/asset.hpp. Arrays of vertices and indices can go to a GPU as they are.
 * An array that is absent is null. */

/* Column by column, for column vectors. */
typedef struct sinew_matrix {
    float elements[16];
} sinew_matrix;

typedef struct sinew_transform {
    float translation[4];
    float rotation[4]; /* x, y, z, w */
    float scale[4];
} sinew_transform;

typedef struct sinew_joint {
    sinew_matrix inverse_bind;
    uint32_t node; /* SINEW_NO_INDEX is the instance's node. */
    uint32_t source_number;
} sinew_joint;

typedef struct sinew_influences {
    uint16_t joints[4];
    float weights[4];
} sinew_influences;

typedef struct sinew_part {
    uint32_t material; /* Or SINEW_NO_INDEX. */
    uint32_t first_index;
    uint32_t index_count;
} sinew_part;

typedef struct sinew_morph_shape {
    const uint32_t* vertices;
    const float* offsets;        /* Three for each of `vertices`. */
    const float* normal_offsets; /* Likewise. */
    uint32_t vertex_count;
    float full_weight;
} sinew_morph_shape;

typedef struct sinew_morph {
    const char* name;
    const sinew_morph_shape* shapes;
    uint32_t shape_count;
} sinew_morph;

enum { SINEW_LINEAR, SINEW_DUAL_QUATERNION, SINEW_BLENDED };

typedef struct sinew_mesh {
    const char* name;
    const float* positions;         /* Three for each vertex. */
    const float* normals;           /* Three. With none, faces are flat. */
    const float* tangents;          /* Four. */
    const float* const* uv_sets;    /* Two. */
    const float* const* color_sets; /* Four. */
    const float* dual_quaternion_share;
    /* For each vertex its four largest; then for each vertex its next four, and so on. */
    const sinew_influences* influences;
    const uint32_t* indices; /* Three for each triangle, counter-clockwise. */
    const sinew_part* parts;
    const sinew_joint* joints; /* The palette. */
    const sinew_morph* const* morphs;
    uint32_t vertex_count;
    uint32_t uv_set_count;
    uint32_t color_set_count;
    uint32_t influence_set_count;
    uint32_t index_count;
    uint32_t part_count;
    uint32_t joint_count;
    uint32_t morph_count;
    uint32_t first_morph; /* Among the morph weights of a pose. */
    uint32_t method;
} sinew_mesh;

typedef struct sinew_instance {
    const sinew_mesh* const* levels; /* Of detail. Level 0, the full mesh, is always there. */
    uint32_t level_count;
    uint32_t mesh; /* The number of the full mesh, which other instances may share. */
    uint32_t node;
    uint32_t visible;
} sinew_instance;

enum {
    SINEW_TEXTURE_BASE_COLOR,
    SINEW_TEXTURE_OPACITY,
    SINEW_TEXTURE_NORMAL,
    SINEW_TEXTURE_METALLIC_ROUGHNESS,
    SINEW_TEXTURE_METALLIC,
    SINEW_TEXTURE_ROUGHNESS,
    SINEW_TEXTURE_OCCLUSION,
    SINEW_TEXTURE_EMISSIVE
};
enum { SINEW_WRAP_REPEAT, SINEW_WRAP_CLAMP, SINEW_WRAP_MIRROR };
enum { SINEW_ALPHA_OPAQUE, SINEW_ALPHA_MASK, SINEW_ALPHA_BLEND };

/* A UV is scaled, rotated counter-clockwise in radians, and then offset. */
typedef struct sinew_texture {
    uint8_t role;
    uint8_t wrap_u;
    uint8_t wrap_v;
    uint8_t nearest;
    uint32_t image;
    uint32_t uv_set;
    float strength;
    float uv_scale[2];
    float uv_rotation;
    float uv_offset[2];
} sinew_texture;

/* The bytes of a file: PNG, JPEG, WebP, TIFF, TGA, BMP, IFF or DDS. Null if it was not found. */
typedef struct sinew_image {
    const char* name;
    const uint8_t* bytes;
    size_t size;
} sinew_image;

/* Colours are linear, and each value multiplies its texture. Colour textures are sRGB. */
typedef struct sinew_material {
    const char* name;
    const sinew_texture* textures;
    uint32_t texture_count;
    float base_color[4];
    float emissive[3];
    float metallic;
    float roughness;
    float alpha_cutoff;
    uint32_t alpha_mode;
    uint32_t double_sided;
    uint32_t unlit;
} sinew_material;

typedef struct sinew_event {
    const char* name;
    float time;
} sinew_event;

typedef struct sinew_clip {
    const char* name;
    const sinew_event* events;
    uint32_t event_count;
    float duration;
    float rate;
    float bounds_low[3];
    float bounds_high[3];
    uint32_t loops;
} sinew_clip;

typedef struct sinew_asset_info {
    const char* const* node_names;
    const uint32_t* parents; /* SINEW_NO_INDEX for a root. */
    const sinew_transform* stored_locals;
    const sinew_mesh* const* meshes;
    const sinew_instance* const* instances;
    const sinew_material* const* materials;
    const sinew_image* const* images;
    const sinew_clip* const* clips;
    const sinew_report_entry* const* report; /* From loading. */
    const char* copyright;
    sinew_space space;
    uint32_t node_count;
    uint32_t morph_count;
    uint32_t mesh_count;
    uint32_t instance_count;
    uint32_t material_count;
    uint32_t image_count;
    uint32_t clip_count;
    uint32_t report_count;
    uint32_t colors_tint;
} sinew_asset_info;

/* Any format, combined as for converting. */
SINEW_API sinew_status sinew_load(const char* const* inputs, size_t count,
                                  const sinew_options* options, sinew_asset** asset);
SINEW_API sinew_status sinew_load_bytes(const sinew_memory_file* inputs, size_t count,
                                        const sinew_options* options, sinew_asset** asset);
/* The bytes of a .sinew, compressed or not, as they are. They are copied. */
SINEW_API sinew_status sinew_open(const void* bytes, size_t size, sinew_asset** asset);
/* All that `info` leads to lasts until the asset is destroyed. */
SINEW_API sinew_status sinew_asset_get_info(const sinew_asset* asset,
                                            const sinew_asset_info** info);
/* By name, or by a humanoid role such as `leftFoot`. Each gives SINEW_NO_INDEX if there is none. */
SINEW_API sinew_status sinew_find_node(const sinew_asset* asset, const char* name, uint32_t* node);
SINEW_API sinew_status sinew_find_role(const sinew_asset* asset, const char* role, uint32_t* node);
/* Its place among the morph weights of a pose: the first that is not below `from`. */
SINEW_API sinew_status sinew_find_morph(const sinew_asset* asset, const char* name, uint32_t from,
                                        uint32_t* place);
SINEW_API void sinew_asset_destroy(sinew_asset* asset);

/* Clips to play: sinew/runtime/binding.hpp and blend_space.hpp. */

/* `library` has the clip, and may be `character` itself. Another humanoid's is retargeted, if both
 * were loaded or converted with `humanoid`. */
SINEW_API sinew_status sinew_bind(const sinew_asset* character, const sinew_asset* library,
                                  uint32_t clip, sinew_bound_clip** bound);
SINEW_API sinew_status sinew_find_clip(const sinew_asset* asset, const char* name, uint32_t* clip);
SINEW_API void sinew_bound_clip_destroy(sinew_bound_clip* clip);

typedef struct sinew_blend_point {
    const sinew_bound_clip* clip;
    float position[2];
} sinew_blend_point;

SINEW_API sinew_status sinew_blend_space_create(const sinew_blend_point* points, size_t count,
                                                sinew_blend_space** space);
SINEW_API void sinew_blend_space_destroy(sinew_blend_space* space);

/* The animator: sinew/runtime/animator.hpp. After it is made, it allocates only to add a layer and
 * to play from a library for the first time. */

typedef struct sinew_animator_options {
    size_t struct_size;
    uint32_t has_root; /* Takes the motion of `root_node` out of the pose, and reports it. */
    uint32_t root_node;
    uint32_t no_root_turn;
    uint32_t reserved;
} sinew_animator_options;

enum { SINEW_LAYER_OVERRIDE, SINEW_LAYER_ADDITIVE, SINEW_LAYER_MODEL_SPACE };

typedef struct sinew_layer_options {
    size_t struct_size;
    const float* node_mask;
    size_t node_mask_count;
    const float* morph_mask;
    size_t morph_mask_count;
    uint32_t mode;
    uint32_t reserved;
} sinew_layer_options;

enum { SINEW_CROSS_FADE, SINEW_INERTIALIZED };

typedef struct sinew_play_options {
    size_t struct_size;
    double start;
    float fade_seconds;
    float speed;
    uint32_t has_start; /* If not, it starts at the start or, backwards, the end. */
    uint32_t has_speed; /* If not, the speed is 1. */
    uint32_t transition;
    uint32_t no_loop;
} sinew_play_options;

typedef struct sinew_played_event {
    const sinew_event* event; /* Null after the last. It lasts until the animator is destroyed. */
    uint32_t layer;
    float weight;
} sinew_played_event;

/* The arrays may be changed between two steps. Then call `sinew_animator_update_model`. */
typedef struct sinew_pose {
    sinew_transform* locals;
    sinew_matrix* model;
    float* morph_weights;
    uint32_t node_count;
    uint32_t morph_count;
    float travel[3]; /* The root's, in the last step. */
    float turn;
} sinew_pose;

SINEW_API sinew_status sinew_animator_create(const sinew_asset* character,
                                             const sinew_animator_options* options,
                                             sinew_animator** animator);
SINEW_API sinew_status sinew_animator_add_layer(sinew_animator* animator,
                                                const sinew_layer_options* options,
                                                uint32_t* layer);
SINEW_API sinew_status sinew_animator_play(sinew_animator* animator, uint32_t layer,
                                           const sinew_bound_clip* clip,
                                           const sinew_play_options* options);
SINEW_API sinew_status sinew_animator_play_blend_space(sinew_animator* animator, uint32_t layer,
                                                       const sinew_blend_space* space,
                                                       const sinew_play_options* options);
SINEW_API sinew_status sinew_animator_stop(sinew_animator* animator, uint32_t layer,
                                           float fade_seconds, uint32_t transition);
SINEW_API sinew_status sinew_animator_set_weight(sinew_animator* animator, uint32_t layer,
                                                 float weight);
SINEW_API sinew_status sinew_animator_set_parameter(sinew_animator* animator, uint32_t layer,
                                                    float x, float y);
SINEW_API sinew_status sinew_animator_set_speed(sinew_animator* animator, uint32_t layer,
                                                float speed);
SINEW_API sinew_status sinew_animator_advance(sinew_animator* animator, float seconds);
SINEW_API sinew_status sinew_animator_time(const sinew_animator* animator, uint32_t layer,
                                           double* time);
SINEW_API sinew_status sinew_animator_finished(const sinew_animator* animator, uint32_t layer,
                                               uint32_t* finished);
SINEW_API sinew_status sinew_animator_next_event(sinew_animator* animator,
                                                 sinew_played_event* event);
/* It lasts until the animator is next advanced or given a layer. */
SINEW_API sinew_status sinew_animator_pose(sinew_animator* animator, const sinew_pose** pose);
SINEW_API sinew_status sinew_animator_update_model(sinew_animator* animator);
SINEW_API void sinew_animator_destroy(sinew_animator* animator);

/* IK on an animator's pose: sinew/runtime/ik.hpp. Points and directions are three floats in model
 * space, numbers one float, and angles in radians. A null one is the default. */

typedef struct sinew_two_bone_options {
    size_t struct_size;
    const float* weight;
    const float* pole;
    float softness;
    uint32_t keep_end_rotation;
} sinew_two_bone_options;

typedef struct sinew_aim_options {
    size_t struct_size;
    const float* weight;
    const float* forward; /* In the stored pose. */
    const float* up;
    const float* max_angle;
} sinew_aim_options;

SINEW_API sinew_status sinew_solve_two_bone(sinew_animator* animator, uint32_t start,
                                            uint32_t middle, uint32_t end, const float* target,
                                            const sinew_two_bone_options* options);
SINEW_API sinew_status sinew_aim(sinew_animator* animator, uint32_t node, const float* target,
                                 const sinew_aim_options* options);

/* Skinning one level of one instance: sinew/runtime/skinning.hpp. */

/* Room for one attribute of every vertex. A null one is not computed. */
typedef struct sinew_stream {
    float* first;
    size_t count;
    size_t stride; /* In bytes. Zero puts them end to end. */
} sinew_stream;

typedef struct sinew_skin_options {
    size_t struct_size;
    uint32_t first_vertex;
    uint32_t vertex_count; /* The default is all that follow. */
} sinew_skin_options;

/* What a vertex shader needs, for each joint of the mesh. */
typedef struct sinew_palette {
    const sinew_matrix* matrices;
    const float* dual_quaternions; /* The real part and then the dual. Null for linear skinning. */
} sinew_palette;

SINEW_API sinew_status sinew_skinner_create(const sinew_asset* asset, uint32_t instance,
                                            uint32_t level, sinew_skinner** skinner);
/* Takes the animator's pose. `palette` may be null. It lasts until the skinner is next posed. */
SINEW_API sinew_status sinew_skinner_pose(sinew_skinner* skinner, const sinew_animator* animator,
                                          const sinew_palette** palette);
/* Threads may call this on one skinner at once, each with a range of its own. */
SINEW_API sinew_status sinew_skinner_skin(const sinew_skinner* skinner,
                                          const sinew_stream* positions,
                                          const sinew_stream* normals, const sinew_stream* tangents,
                                          const sinew_skin_options* options);
SINEW_API void sinew_skinner_destroy(sinew_skinner* skinner);

/* NOLINTEND(modernize-use-using, readability-identifier-naming) */
#ifdef __cplusplus
}
#endif

#endif
