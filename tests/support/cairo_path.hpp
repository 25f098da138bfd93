// Hands a path to Cairo, which tests and benchmarks compare the rasterizer with.
#pragma once

#include <cairo.h>

#include "ref/image/image.hpp"
#include "ref/raster/path.hpp"

namespace kiln::test {

inline void appendToCairo(cairo_t* cairo, const Path& path) {
    const Vec2* p = path.points().data();
    for (const Path::Verb verb : path.verbs()) {
        switch (verb) {
        case Path::Verb::move:
            cairo_move_to(cairo, p->x(), p->y());
            ++p;
            break;
        case Path::Verb::line:
            cairo_line_to(cairo, p->x(), p->y());
            ++p;
            break;
        case Path::Verb::cubic:
            cairo_curve_to(cairo, p[0].x(), p[0].y(), p[1].x(), p[1].y(), p[2].x(), p[2].y());
            p += 3;
            break;
        case Path::Verb::close: cairo_close_path(cairo); break;
        }
    }
}

/// Shares the image's pixels. Cairo takes red for blue, which changes nothing as long as colours are given that way.
inline cairo_surface_t* cairoSurfaceOf(Image& image) {
    return cairo_image_surface_create_for_data(reinterpret_cast<unsigned char*>(image.pixels().data()),
                                               CAIRO_FORMAT_ARGB32, image.width(), image.height(), 4 * image.width());
}

}  // namespace kiln::test
