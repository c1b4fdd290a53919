/* Loads a character of any format, plays a clip, and skins it on the CPU. */
#include <sinew.h>
#include <stdio.h>
#include <stdlib.h>

static void must(sinew_status status) {
    if (status == SINEW_OK) return;
    fprintf(stderr, "%s\n", sinew_last_error()->message);
    exit(1);
}

int main(int argc, char** argv) {
    if (argc != 3) return puts("usage: play_from_c FILE CLIP"), 2;
    const char* path = argv[1];

    sinew_options options = {.struct_size = sizeof options, .max_influences = 4};
    sinew_asset* asset;
    const sinew_asset_info* info;
    must(sinew_load(&path, 1, &options, &asset));
    must(sinew_asset_get_info(asset, &info));

    uint32_t number;
    sinew_bound_clip* clip;
    sinew_animator* animator;
    sinew_skinner* skinner;
    must(sinew_find_clip(asset, argv[2], &number));
    must(sinew_bind(asset, asset, number, &clip));
    must(sinew_animator_create(asset, NULL, &animator));
    must(sinew_animator_play(animator, 0, clip, NULL));
    must(sinew_skinner_create(asset, 0, 0, &skinner));

    const sinew_mesh* mesh = info->instances[0]->levels[0];
    float* skinned = malloc(mesh->vertex_count * sizeof(float[3]));
    const sinew_stream positions = {skinned, mesh->vertex_count, 0};
    for (int frame = 0; frame < 60; ++frame) {
        must(sinew_animator_advance(animator, 1 / 60.0f));
        must(sinew_skinner_pose(skinner, animator, NULL));
        must(sinew_skinner_skin(skinner, &positions, NULL, NULL)); /* Draw with mesh->indices. */
    }

    float top = 0;
    for (size_t vertex = 0; vertex < mesh->vertex_count; ++vertex) {
        if (skinned[3 * vertex + 1] > top) top = skinned[3 * vertex + 1];
    }
    printf("%u vertices, the highest at %.3f\n", (unsigned)mesh->vertex_count, top);

    free(skinned);
    sinew_skinner_destroy(skinner);
    sinew_animator_destroy(animator);
    sinew_bound_clip_destroy(clip);
    sinew_asset_destroy(asset);
    return 0;
}
