#include "formats/collada/geometry.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "edit/space.hpp"

namespace sinew::collada {
namespace {

/// What a `<triangles>` or another primitive gives each corner.
struct CornerInputs {
    struct Shading {
        Element input;
        std::size_t offset = 0;
    };

    std::size_t stride = 1;  ///< Indices for each corner.
    std::size_t point_offset = 0;
    std::vector<Shading> shading;
};

class GeometryReader {
public:
    GeometryReader(Document& document, Element geometry)
        : document_(document), report_(document.input.report()) {
        mesh_.name = name_of(geometry);
        mesh_.points = read_points(document, geometry);
    }

    void add_primitive(Element primitive) {
        inputs_ = read_inputs(primitive);
        corners_.clear();
        const std::size_t faces_before = mesh_.faces.size();
        add_faces(primitive);
        if (mesh_.faces.size() == faces_before) return;
        mesh_.face_materials.resize(mesh_.faces.size(), static_cast<Index>(result_.symbols.size()));
        result_.symbols.emplace_back(primitive.attribute("material").value());
        add_shading();
    }

    Geometry finish() {
        // A primitive may lack what another has. A zero normal becomes its face's.
        visit_corner_values(mesh_, [&](auto& values) { grow(values, mesh_.corner_count()); });
        return std::move(result_);
    }

private:
    [[nodiscard]] CornerInputs read_inputs(Element primitive) const {
        CornerInputs inputs;
        for (const Element input : primitive.children("input")) {
            const std::size_t offset =
                input.attribute("offset").empty() ? 0 : document_.whole(input, "offset");
            inputs.stride = std::max(inputs.stride, offset + 1);
            if (document_.required(input, "semantic") != "VERTEX") {
                inputs.shading.push_back({input, offset});
                continue;
            }
            inputs.point_offset = offset;
            for (const Element shared : primitive.parent().child("vertices").children("input")) {
                document_.input.budget().spend(1, sizeof(CornerInputs::Shading), "the meshes");
                inputs.shading.push_back({shared, offset});
            }
        }
        return inputs;
    }

    /// The indices of some `<p>`, end to end.
    void read_list(Element p, bool is_more = false) {
        if (!is_more) list_.clear();
        const std::vector<Index> indices = document_.indices(p);
        if (indices.size() % inputs_.stride != 0) throw document_.fault(p, "ends within a corner");
        for (std::size_t at = inputs_.point_offset; at < indices.size(); at += inputs_.stride) {
            if (indices[at] >= mesh_.points.size())
                throw document_.fault(p, "uses a position that is not there");
        }
        list_.insert(list_.end(), indices.begin(), indices.end());
    }

    [[nodiscard]] std::size_t listed() const { return list_.size() / inputs_.stride; }

    void add_faces(Element primitive) {
        const bool is_counted = is(primitive, "triangles") || is(primitive, "polylist");
        list_.clear();
        for (Element p : primitive.children()) {
            if (is(p, "ph")) {
                report_.lose("filled-hole", "filled the holes in polygons: export triangles");
                p = p.child("p");
            }
            if (!is(p, "p")) continue;
            read_list(p, is_counted);
            if (is(primitive, "polygons")) add_polygon(0, listed());
            if (is(primitive, "tristrips") || is(primitive, "trifans"))
                add_strip(is(primitive, "trifans"));
        }
        if (!is_counted) return;

        const std::vector<Index> sizes = is(primitive, "polylist")
                                             ? document_.indices(primitive.child("vcount"))
                                             : std::vector<Index>(listed() / 3, 3);
        // Some exporters count the corners.
        const std::size_t count = primitive.attribute("count").as_uint();
        if (std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{0}) != listed() ||
            (count > sizes.size() && count != listed())) {
            throw document_.fault(primitive, "has not the corners that it counts");
        }
        std::size_t first = 0;
        for (const Index size : sizes) add_polygon(std::exchange(first, first + size), size);
    }

    void add_polygon(std::size_t first, std::size_t size) {
        face_.resize(size);
        std::iota(face_.begin(), face_.end(), first);
        add_face();
    }

    void add_strip(bool is_fan) {
        for (std::size_t last = 2; last < listed(); ++last) {
            face_ = {is_fan ? 0 : last - 2, last - 1, last};
            if (!is_fan && last % 2 == 1) std::swap(face_[0], face_[1]);
            // Strips are joined by triangles with no area.
            const Index a = point_at(face_[0]);
            const Index b = point_at(face_[1]);
            if (a != b && a != point_at(last) && b != point_at(last)) add_face();
        }
    }

    [[nodiscard]] Index point_at(std::size_t corner) const {
        return list_[corner * inputs_.stride + inputs_.point_offset];
    }

    void add_face() {
        if (face_.size() < 3) {
            report_.note("degenerate-face", "left out faces of fewer than three corners");
            return;
        }
        points_.clear();
        for (const std::size_t corner : face_) {
            points_.push_back(point_at(corner));
            const auto indices = std::span(list_).subspan(corner * inputs_.stride, inputs_.stride);
            corners_.insert(corners_.end(), indices.begin(), indices.end());
        }
        mesh_.faces.push_back(points_);
    }

    /// The nth UVs or colours of each primitive make the mesh's nth set.
    void add_shading() {
        std::size_t uv_sets = 0;
        std::size_t color_sets = 0;
        for (const auto& [input, offset] : inputs_.shading) {
            const std::string_view semantic = input.attribute("semantic").value();
            const Element source =
                document_.find(input, input.attribute("source").value(), "source");
            if (!source.empty() && semantic == "NORMAL") {
                fill(mesh_.normals, source, offset);
            } else if (!source.empty() && (semantic == "TEXCOORD" || semantic == "UV")) {
                if (uv_sets == mesh_.uv_sets.size()) {
                    mesh_.uv_sets.push_back({name_of(source)});
                    result_.uv_numbers.push_back(input.attribute("set").as_uint());
                }
                fill(mesh_.uv_sets[uv_sets++].uvs, source, offset);
            } else if (!source.empty() && semantic == "COLOR") {
                if (color_sets == mesh_.color_sets.size())
                    mesh_.color_sets.push_back({name_of(source)});
                fill(mesh_.color_sets[color_sets++].colors, source, offset);
            } else if (semantic != "POSITION") {
                report_.note("skipped-attribute", "left out tangents and other vertex data");
            }
        }
    }

    /// With white for colours, and otherwise with zero.
    template <class Vector>
    void grow(std::vector<Vector>& values, std::size_t size) {
        document_.input.budget().spend(size - values.size(), sizeof(Vector), "the meshes");
        values.resize(size, Vector(Vector::length() == 4 ? 1.0F : 0.0F));
    }

    template <class Vector>
    void fill(std::vector<Vector>& values, Element element, std::size_t offset) {
        const Source& source = document_.shading(element);
        const std::size_t count = corners_.size() / inputs_.stride;
        const int width = static_cast<int>(std::min<std::size_t>(source.width, Vector::length()));
        grow(values, mesh_.corner_count());
        std::size_t missing = 0;
        for (std::size_t corner = 0; corner < count; ++corner) {
            // Exporters write -1 for a corner that has none.
            const Index row = corners_[corner * inputs_.stride + offset];
            missing += row >= source.size() && row != no_index ? 1 : 0;
            for (int part = 0; row < source.size() && part < width; ++part)
                values[values.size() - count + corner][part] =
                    static_cast<float>(source[row][part]);
        }
        report_.warn("stray-index", "left out normals, UVs or colours that are not there", missing);
    }

    Document& document_;
    Report& report_;
    Geometry result_;
    Mesh& mesh_ = result_.mesh;
    CornerInputs inputs_;
    std::vector<Index> list_;
    std::vector<std::size_t> face_;  ///< Corners of `list_`.
    std::vector<Index> points_;      ///< Of that face.
    std::vector<Index> corners_;     ///< The indices of this primitive's faces.
};

}  // namespace

std::vector<Vec3> read_points(Document& document, Element geometry) {
    const Element vertices = geometry.child("mesh").child("vertices");
    if (!vertices) return {};
    const Source& source = document.source(document.source_of(vertices, "POSITION"), 3);
    document.input.budget().spend(source.size(), sizeof(Vec3), "the meshes");
    std::vector<Vec3> points(source.size());
    for (std::size_t point = 0; point < points.size(); ++point)
        points[point] = {source[point][0], source[point][1], source[point][2]};
    return points;
}

Geometry read_geometry(Document& document, Element geometry) {
    Report& report = document.input.report();
    if (!geometry.child("mesh"))
        report.lose("skipped-geometry", "skipped splines and solids: convert them to polygons");
    GeometryReader reader(document, geometry);
    for (const Element child : geometry.child("mesh").children()) {
        if (is(child, "lines") || is(child, "linestrips"))
            report.lose("skipped-primitive", "lines are left out",
                        child.child("p").empty() ? 0 : 1);
        for (const char* kind : {"triangles", "polylist", "polygons", "tristrips", "trifans"}) {
            if (is(child, kind)) reader.add_primitive(child);
        }
    }
    return reader.finish();
}

}  // namespace sinew::collada
