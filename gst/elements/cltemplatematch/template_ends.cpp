// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/cltemplatematch/template_ends.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string>

namespace clvideo {
namespace {

// A read past the end leaves the stream failed, and so marks the file as cut short.
class Reader {
public:
    explicit Reader(std::istream &file) : file_(file) {}

    bool failed() const { return file_.fail(); }
    int next() { return file_.get(); }
    void skip(int count) { file_.ignore(count); }
    // Fails unless the file has at least this many bytes.
    void require(int64_t size) { little(size - 1, 1); }

    uint32_t little(int64_t offset, int bytes)
    {
        file_.seekg(offset);
        uint32_t value = 0;
        for (int byte = 0; byte < bytes; byte++)
            value |= static_cast<uint32_t>(next() & 0xff) << 8 * byte;
        return value;
    }

private:
    std::istream &file_;
};

// Segments are skipped whole, because a thumbnail in one has an end of its own.
void readJpeg(Reader &reader)
{
    constexpr int kMarker = 0xff;
    constexpr int kFirstSegment = 0xc0;
    constexpr int kFirstRestart = 0xd0;
    constexpr int kEndOfImage = 0xd9;
    for (int last = 0; !reader.failed();) {
        const int code = reader.next();
        if (last == kMarker && code == kEndOfImage)
            return;
        if (last == kMarker && code >= kFirstSegment && code != kMarker &&
            (code < kFirstRestart || code > kEndOfImage)) {
            const int high = reader.next();
            const int length = 256 * high + reader.next();
            reader.skip(std::max(length - 2, 0));
        }
        last = code;
    }
}

// Programs often get the header's size of the file wrong, so this goes by the size of the pixels.
void readBmp(Reader &reader)
{
    constexpr uint32_t kOs2HeaderSize = 12;
    constexpr uint32_t kRle8 = 1;
    constexpr uint32_t kRle4 = 2;
    const int64_t pixels = reader.little(10, 4);
    const bool os2 = reader.little(14, 4) == kOs2HeaderSize;
    if (const uint32_t compression = os2 ? 0 : reader.little(30, 4);
        compression == kRle8 || compression == kRle4) {
        reader.require(pixels + reader.little(34, 4));
        return;
    }
    // The sides of a template fit in 16 bits. The height is negative if the top row comes first.
    const int64_t width = reader.little(18, 2);
    const int64_t height = std::abs(static_cast<int16_t>(reader.little(os2 ? 20 : 22, 2)));
    const int64_t rowBits = width * reader.little(os2 ? 24 : 28, 2);
    reader.require(pixels + (rowBits + 31) / 32 * 4 * height);
}

// Each entry of the directory ends with the size and the offset of a picture. A TGA file may start
// like a cursor, but then has a count of 0.
void readIco(Reader &reader)
{
    const int64_t count = reader.little(4, 2);
    for (int64_t entry = 6; entry < 6 + 16 * count; entry += 16) {
        const int64_t size = reader.little(entry + 8, 4);
        reader.require(reader.little(entry + 12, 4) + size);
    }
}

// This holds animated cursors. Some programs count the header's 8 bytes in the size of the file.
void readRiff(Reader &reader)
{
    const int64_t size = reader.little(4, 4);
    for (int64_t chunk = 12; chunk < size && !reader.failed(); chunk += chunk % 2) {
        chunk += 8 + int64_t{reader.little(chunk + 4, 4)};
        reader.require(chunk);
    }
}

} // namespace

bool isCutShort(std::istream &file)
{
    using namespace std::string_literals;
    std::string start(4, ' ');
    if (!file.read(start.data(), 4))
        return false;
    Reader reader(file.seekg(0));
    if (start.rfind("\xff\xd8", 0) == 0)
        readJpeg(reader);
    else if (start.rfind("BM", 0) == 0)
        readBmp(reader);
    else if (start == "\0\0\1\0"s || start == "\0\0\2\0"s)
        readIco(reader);
    else if (start == "RIFF")
        readRiff(reader);
    return reader.failed();
}

} // namespace clvideo
