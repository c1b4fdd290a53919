#include "outside/mesa_subject.hpp"
#include "render/draw.hpp"
#include "support/simd.hpp"
#include "support/support.hpp"

namespace sinew::test {
namespace {

TEST(Llvmpipe, DrawsTheSamplesPixelsAsWeDo) {
    const MesaSubject subject(project_file("samples/hero.fbx"), 640, 480);
    Mesa mesa(subject.scene, subject.images, subject.camera);
    const Bitmap& theirs = mesa.draw();
    for_each_simd_target([&] {
        EXPECT_LT(share_unlike(render::draw(subject.scene, subject.camera), theirs), 0.02);
    });

    render::Camera moved = subject.camera;
    moved.eye.y += 0.02;
    EXPECT_GT(share_unlike(render::draw(subject.scene, moved), theirs), 0.1);
}

}  // namespace
}  // namespace sinew::test
