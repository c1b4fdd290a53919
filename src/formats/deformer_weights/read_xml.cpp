#include <algorithm>

#include "formats/deformer_weights/deformer_weights.hpp"
#include "formats/deformer_weights/document.hpp"
#include "formats/deformer_weights/outline.hpp"
#include "io/bytes.hpp"
#include "io/text.hpp"
#include "io/text_scan.hpp"
#include "io/xml.hpp"

namespace sinew::deformer_weights {
namespace {

struct Tree : XmlTree {
    using XmlTree::XmlTree;

    [[nodiscard]] Vec3 position(pugi::xml_node node, std::string_view words) const {
        Vec3 position;
        for (int axis = 0; axis < 3; ++axis) {
            words = trim(words);
            const std::string_view word = words.substr(0, words.find(' '));
            position[axis] = number(node, word);
            words.remove_prefix(word.size());
        }
        return position;
    }
};

class XmlReader {
public:
    explicit XmlReader(std::string_view text)
        : text_(text), outline_(outline_xml(text)), top_(outline_.text, 0, outline_.text.size()) {}

    /// It is valid while the reader lives.
    [[nodiscard]] Document document() const {
        Document document;
        for (const pugi::xml_node root : top_.xml.children("deformerWeight")) {
            for (const pugi::xml_node node : root.children("shape")) {
                document.shapes.push_back(shape(node));
            }
            for (const pugi::xml_node node : root.children("weights")) {
                document.layers.push_back(layer(node));
            }
            for (const pugi::xml_node node : root.children("deformer")) {
                if (const pugi::xml_attribute type = node.attribute("type")) {
                    document.deformer_types[node.attribute("name").value()] = type.value();
                }
            }
        }
        return document;
    }

private:
    /// Calls `use` with each point of a list, and with the tree that it is in.
    template <class Use>
    void for_points(pugi::xml_node list, Use use) const {
        for (const pugi::xml_node point : list.children("point")) {
            // A node's offset is that of its name.
            const auto mark = static_cast<std::size_t>(point.offset_debug() - 1);
            const auto chunk =
                std::ranges::lower_bound(outline_.chunks, mark, {}, &Outline::Chunk::mark);
            if (chunk == outline_.chunks.end() || chunk->mark != mark) {
                use(top_, point);
                continue;
            }
            const Tree tree(text_, static_cast<std::size_t>(chunk->text.data() - text_.data()),
                            chunk->text.size());
            for (const pugi::xml_node inner : tree.xml.children()) use(tree, inner);
        }
    }

    template <class Value, class Owner>
    void read_points(pugi::xml_node node, PointList<Value>& list,
                     Value (Owner::*value)(pugi::xml_node, std::string_view) const) const {
        if (!node.attribute("size").empty()) list.size = top_.whole(node, "size");
        for_points(node, [&](const Tree& tree, pugi::xml_node point) {
            list.points.push_back(
                {tree.whole(point, "index"), (tree.*value)(point, tree.required(point, "value"))});
        });
        list.place = [this, node](std::optional<std::size_t> wanted) {
            Place place = top_.place(node);
            std::size_t count = 0;
            for_points(node, [&](const Tree& tree, pugi::xml_node point) {
                if (count++ == wanted) place = tree.place(point);
            });
            return place;
        };
    }

    [[nodiscard]] Shape shape(pugi::xml_node node) const {
        Shape shape;
        shape.name = node.attribute("name").value();
        if (const auto max = parse_integer(node.attribute("max").value()); max >= 0)
            shape.max = *max;
        read_points(node, shape, &Tree::position);
        return shape;
    }

    [[nodiscard]] Layer layer(pugi::xml_node node) const {
        Layer layer;
        layer.deformer = node.attribute("deformer").value();
        layer.source = top_.required(node, "source");
        layer.shape = node.attribute("shape").value();
        layer.default_value = top_.number(node, node.attribute("defaultValue").as_string("0"));
        read_points(node, layer, &Tree::number);
        return layer;
    }

    std::string_view text_;
    Outline outline_;
    Tree top_;
};

}  // namespace

bool recognises_xml(ByteView bytes) {
    const std::string_view text = trim(as_text(bytes));
    return text.starts_with('<') && text.find("<deformerWeight") != std::string_view::npos;
}

Character read_xml(Input& input) {
    const std::string_view text = as_text(input.bytes());
    refuse_merge_conflict(text);
    const std::string decoded = is_utf8(text) ? "" : to_utf8(text);
    const XmlReader reader(decoded.empty() ? text : decoded);
    return to_character(reader.document(), input);
}

}  // namespace sinew::deformer_weights
