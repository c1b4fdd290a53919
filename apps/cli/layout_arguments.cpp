#include <charconv>

#include "command.hpp"

namespace sinew::cli {
namespace {

unsigned side_of(const std::string& text, const std::string& size) {
    unsigned pixels = 0;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), pixels);
    if (failure == std::errc{} && end == text.data() + text.size()) return pixels;
    throw Error(ErrorCode::usage, "--map-size cannot be " + size,
                "Give pixels, such as 1024 or 2048x1024.");
}

}  // namespace

void LayoutArguments::add_to(Command& command) {
    command.options.insert(
        command.options.end(),
        {{"--book-chapter", "N", "Layouts for .mesh: 18 or 19 (the default), or 20", &book_chapter},
         {"--map-size", "N|WxH", "Pixels in each image of a .weightMap (default 1024)", &map_size},
         {"--map-format", "FORMAT", "Its images: png (the default), tiff or jpeg", &map_format},
         {"--map-channel", "CHANNEL", "Where its weights go: luminance (the default) or alpha",
          &map_channel}});
}

WriteOptions LayoutArguments::write_options() const {
    const std::size_t cross = map_size.find_first_of("xX");
    WriteOptions options;
    options.book_chapter = book_chapter;
    options.maps = {
        side_of(map_size.substr(0, cross), map_size),
        side_of(cross == std::string::npos ? map_size : map_size.substr(cross + 1), map_size),
        choose<MapFormat>("--map-format", map_format,
                          {{"png", MapFormat::png},
                           {"tiff", MapFormat::tiff},
                           {"tif", MapFormat::tiff},
                           {"jpeg", MapFormat::jpeg},
                           {"jpg", MapFormat::jpeg}}),
        choose<MapChannel>("--map-channel", map_channel,
                           {{"luminance", MapChannel::luminance}, {"alpha", MapChannel::alpha}})};
    return options;
}

}  // namespace sinew::cli
