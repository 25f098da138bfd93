#include "water.hpp"

#include <cmath>

namespace {

float wave(float turns) { return std::sin(6.2831853F * turns); }

std::uint8_t channel(float deep, float crest, float share) {
    return static_cast<std::uint8_t>(std::lround(255 * (deep + (crest - deep) * share)));
}

}  // namespace

std::vector<std::uint8_t> drawWater(int size, float time) {
    std::vector<std::uint8_t> bytes;
    for (int y = 0; y < size; ++y) {
        for (int x = 0; x < size; ++x) {
            const float u = (x + 0.5F) / size;
            const float v = 1 - (y + 0.5F) / size;
            const float swell = 0.25F * wave(2 * u + time) + 0.12F * wave(3 * u - v - time);
            const float height = 0.5F + 0.5F * wave(4 * v + swell);
            const float light = height * height;
            bytes.insert(bytes.end(),
                         {channel(0.04F, 0.25F, light), channel(0.22F, 0.6F, light), channel(0.38F, 0.7F, light), 255});
        }
    }
    return bytes;
}
