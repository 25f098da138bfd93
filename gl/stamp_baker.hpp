// The last two steps of a stamp's bake on GL: the tint and the blur of the CPU's coverage mask.
#pragma once

#include "gl/pass.hpp"

namespace kiln::gl {

class StampBaker {
public:
    StampBaker();

    /// `tint` is straight and the result is premultiplied. The mask is padded by at least `sigmaPx`.
    Image bake(ConstImageView mask, Rgba tint, double sigmaPx);

private:
    Pass tint_;
    Pass filter_;
};

}  // namespace kiln::gl
