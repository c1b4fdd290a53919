// Skins a character in an OpenGL vertex shader, straight from the file's buffers, and compares the
// result with the CPU's. OSMesa stands in for a window.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <string>

#define GL_GLEXT_PROTOTYPES
#include <GL/osmesa.h>
#include <sinew/runtime/player.hpp>
#include <sinew/runtime/skinning.hpp>

using namespace sinew::runtime;

namespace {

// Linear skinning with four influences.
const char* const vertex_shader = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in uvec4 joints;
layout(location = 2) in vec4 weights;
layout(std140) uniform Palette { mat4 palette[JOINT_COUNT]; };
out vec3 skinned;
void main() {
    mat4 blend = weights.x * palette[joints.x] + weights.y * palette[joints.y] +
                 weights.z * palette[joints.z] + weights.w * palette[joints.w];
    skinned = vec3(blend * vec4(position, 1));
    gl_Position = vec4(skinned, 1);  // A game multiplies by its camera here.
})";

bool start_opengl() {
    static std::uint32_t pixel = 0;
    const int wishes[] = {OSMESA_PROFILE,
                          OSMESA_CORE_PROFILE,
                          OSMESA_CONTEXT_MAJOR_VERSION,
                          3,
                          OSMESA_CONTEXT_MINOR_VERSION,
                          3,
                          0};
    OSMesaContext context = OSMesaCreateContextAttribs(wishes, nullptr);
    return context != nullptr && OSMesaMakeCurrent(context, &pixel, GL_UNSIGNED_BYTE, 1, 1) != 0;
}

void use_shader(std::size_t joint_count) {
    const std::string text =
        "#version 330\n#define JOINT_COUNT " + std::to_string(joint_count) + vertex_shader;
    const char* source = text.c_str();
    const char* captured = "skinned";
    const GLuint shader = glCreateShader(GL_VERTEX_SHADER);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    const GLuint program = glCreateProgram();
    glAttachShader(program, shader);
    glTransformFeedbackVaryings(program, 1, &captured, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    glUseProgram(program);
}

template <class Items>
GLuint upload(GLenum target, const Items& items) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    const auto size = static_cast<GLsizeiptr>(items.size() * sizeof items[0]);
    glBufferData(target, size, items.data(), GL_STATIC_DRAW);
    return buffer;
}

/// Once for each mesh. No array is converted.
void upload_mesh(const Mesh& mesh) {
    GLuint layout = 0;
    glGenVertexArrays(1, &layout);
    glBindVertexArray(layout);
    upload(GL_ELEMENT_ARRAY_BUFFER, mesh.indices);
    upload(GL_ARRAY_BUFFER, mesh.positions);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(Float3), nullptr);
    upload(GL_ARRAY_BUFFER, mesh.influences);
    glVertexAttribIPointer(1, 4, GL_UNSIGNED_SHORT, sizeof(Influences), nullptr);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer.
    const auto* weights = reinterpret_cast<const void*>(offsetof(Influences, weights));
    glVertexAttribPointer(2, 4, GL_FLOAT, GL_FALSE, sizeof(Influences), weights);
    for (GLuint attribute = 0; attribute < 3; ++attribute) glEnableVertexAttribArray(attribute);
}

/// Draws the mesh, and gives back what the shader made of each corner of each triangle.
std::vector<Float3> draw(const Mesh& mesh, const std::vector<Matrix>& palette) {
    std::vector<Float3> corners(mesh.indices.size());
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, upload(GL_UNIFORM_BUFFER, palette));
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, upload(GL_ARRAY_BUFFER, corners));
    glBeginTransformFeedback(GL_TRIANGLES);
    glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(corners.size()), GL_UNSIGNED_INT, nullptr);
    glEndTransformFeedback();
    const auto size = static_cast<GLsizeiptr>(corners.size() * sizeof(Float3));
    glGetBufferSubData(GL_TRANSFORM_FEEDBACK_BUFFER, 0, size, corners.data());
    return corners;
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 3) return std::puts("usage: skin_on_gpu FILE.sinew CLIP"), 2;
    std::ifstream file(argv[1], std::ios::binary);
    const std::vector<std::uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
    const auto [asset, status, byte] = open(bytes);
    if (asset == nullptr) return std::printf("%s, at byte %zu\n", describe(status), byte), 1;
    const Clip* clip = find_clip(*asset, argv[2]);
    if (clip == nullptr) return std::puts("there is no such clip"), 1;
    if (!start_opengl()) return std::puts("there is no OpenGL 3.3"), 1;

    Player player(*asset);
    player.play(*clip);
    player.advance(clip->duration / 3);
    float worst = 0;
    for (const Instance& instance : asset->instances) {
        const Mesh& mesh = asset->meshes[instance.mesh];
        if (mesh.influences.size() > mesh.positions.size())
            return std::puts("convert the file with --max-influences 4"), 1;
        std::vector<Matrix> palette(mesh.joints.size());
        skinning_matrices(mesh, player.model(), instance.node, palette);
        use_shader(palette.size());
        upload_mesh(mesh);
        const std::vector<Float3> corners = draw(mesh, palette);

        std::vector<Float3> expected(mesh.positions.size());
        Skinner skinner(mesh, SkinningMethod::linear);
        skinner.pose_palette(palette);
        skinner.skin({expected});
        for (std::size_t corner = 0; corner < corners.size(); ++corner) {
            const auto [x, y, z] = expected[mesh.indices[corner]];
            const Float3& found = corners[corner];
            worst = std::max(worst, std::hypot(found.x - x, found.y - y, found.z - z));
        }
    }
    std::printf("the shader is within %.4f mm of the CPU\n", worst * 1000);
    return glGetError() == GL_NO_ERROR && worst < 1e-5F ? 0 : 1;
}
