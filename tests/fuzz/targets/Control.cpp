#include "control/FrameDecoder.h"
#include "control/Messages.h"
#include "model/Act.h"
#include "targets/Property.h"
#include "targets/Target.h"

namespace countersign::fuzz {
namespace {

using model::FormatError;

/// Small, so that inputs fall on both sides of it.
constexpr std::size_t frameLimit = 200;

struct ControlStream {
    std::vector<std::string> frames;
    bool isRefused = false;

    bool operator==(const ControlStream&) const = default;
};

ControlStream decodeFrames(std::string_view bytes, std::size_t pieceSize)
{
    ControlStream stream;
    control::FrameDecoder decoder(frameLimit);
    try {
        for (std::size_t start = 0; start < bytes.size(); start += pieceSize) {
            decoder.feed(bytes.substr(start, pieceSize));
            while (auto frame = decoder.next()) {
                stream.frames.push_back(std::move(*frame));
            }
        }
    } catch (const FormatError&) {
        stream.isRefused = true;
    }
    return stream;
}

void checkFraming(std::string_view bytes)
{
    ControlStream expected;
    for (std::string_view rest = bytes; !rest.empty() && !expected.isRefused;) {
        const bool isWhole = rest.find('\n') != std::string_view::npos;
        const auto line = takeUpTo(rest, '\n');
        expected.isRefused = line.size() > frameLimit;
        if (isWhole && !expected.isRefused) {
            expected.frames.emplace_back(line);
        }
    }
    require(decodeFrames(bytes, bytes.size()) == expected, "the frames are the lines, up to one that is too long");
    for (const std::size_t pieceSize : pieceSizesFor(bytes)) {
        require(decodeFrames(bytes, pieceSize) == expected, "the frames are the same however the stream is split");
    }
}

template <typename Message>
std::string encodedFrame(const Message& message)
{
    std::string frame = control::encode(message);
    require(frame.find('\n') == frame.size() - 1, "a message is one line");
    return frame;
}

bool checkCall(std::string_view frame)
{
    const auto call = unlessRefused<FormatError>([&] { return control::decodeCall(frame); });
    if (!call) {
        return false;
    }
    require(control::decodeCall(encodedFrame(*call)) == *call, "a call survives the round trip");
    std::visit(
        [](const auto& body) {
            if constexpr (requires { body.limit; }) {
                require(body.limit >= 1 && body.limit <= control::maxPageSize, "a page's size is bounded");
            } else if constexpr (requires { body.periods; }) {
                require(body.periods >= 2 && body.periods <= control::maxPeriods, "a timeline's size is bounded");
            }
        },
        call->body);
    return true;
}

/// Compares bytes, because a member that does not apply (the agent of a gap that is no question) is not written.
bool checkReply(std::string_view frame)
{
    const auto reply = unlessRefused<FormatError>([&] { return control::decodeReply(frame); });
    if (reply) {
        const std::string encoded = encodedFrame(*reply);
        require(control::encode(control::decodeReply(encoded)) == encoded, "a reply survives the round trip");
    }
    return reply.has_value();
}

template <typename Document>
bool checkDocument(std::string_view text, Document (*decode)(std::string_view))
{
    const auto document = unlessRefused<FormatError>([&] { return decode(text); });
    if (document) {
        const std::string encoded = model::encode(*document);
        require(model::encode(decode(encoded)) == encoded, "a document survives the round trip");
    }
    return document.has_value();
}

} // namespace

/// The input is a stream to be cut into frames, and also one message or one of the documents that messages carry.
bool checkControl(std::string_view input)
{
    checkFraming(input);
    return checkCall(input) || checkReply(input) || checkDocument(input, model::decodeRequest) ||
           checkDocument(input, model::decodeDecision) || checkDocument(input, model::decodeAct);
}

} // namespace countersign::fuzz
