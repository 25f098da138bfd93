// Lines, colour and the progress bar. Colour and the bar appear only on a terminal, and colour follows NO_COLOR.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace kiln::cli {

enum class Stream { out, error };
enum class Tone { good, bad, caution, faint, strong };

/// `text` in a tone, where the stream shows colour.
std::string painted(Tone tone, std::string_view text, Stream stream = Stream::out);

/// Writes a whole line above the progress bar. Safe to call from many threads.
void writeLine(Stream stream, std::string_view line);

/// `error: message` on standard error.
void writeError(std::string_view message);

/// "1 case", "3 cases".
std::string counted(std::size_t count, std::string_view noun);

/// A bar on standard error, which appears once the work has taken a moment and is wiped at the end. One at a time.
class ProgressBar {
public:
    ProgressBar(std::string_view label, std::int64_t total, bool quiet);
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    /// These are safe to call from many threads.
    void advance(std::int64_t steps = 1);
    void setLabel(std::string_view label);

private:
    void redraw();

    std::string label_;
    std::int64_t total_;
    std::int64_t done_ = 0;
    bool visible_;
    std::int64_t nextDrawMilliseconds_;
};

}  // namespace kiln::cli
