// XXH3-128, the hash of pixels and of inputs.
#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace kiln {

/// The canonical, big-endian form, so that an array of hashes is the same bytes on every machine.
struct Hash {
    std::array<std::uint8_t, 16> bytes{};

    /// 32 lower-case digits.
    std::string hex() const;
    auto operator<=>(const Hash&) const = default;
};

Hash hashBytes(std::span<const std::byte> bytes);

inline Hash hashText(std::string_view text) { return hashBytes(std::as_bytes(std::span(text))); }

inline Hash hashHashes(std::span<const Hash> hashes) { return hashBytes(std::as_bytes(hashes)); }

}  // namespace kiln
