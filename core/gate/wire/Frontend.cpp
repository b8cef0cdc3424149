#include "wire/Frontend.h"

namespace countersign::wire {
namespace {

template <typename ReadOne>
auto readList(Reader& reader, ReadOne readOne)
{
    std::vector<decltype(readOne())> list(reader.int16());
    for (auto& item : list) {
        item = readOne();
    }
    return list;
}

std::vector<Format> readFormats(Reader& reader)
{
    return readList(reader, [&] { return static_cast<Format>(reader.int16()); });
}

Object readObject(Reader& reader)
{
    const auto object = static_cast<Object>(reader.byte());
    if (object != Object::Statement && object != Object::Portal) {
        throw ProtocolError("invalid subtype in a Describe or Close message");
    }
    return object;
}

// Braced lists are evaluated from left to right, which is the order of the fields on the wire.
FrontendMessage readFrontend(char type, Reader& reader)
{
    switch (type) {
    case frontend::query:
        return Query{reader.text()};
    case frontend::parse:
        return Parse{reader.text(), reader.text(), readList(reader, [&] { return reader.int32(); })};
    case frontend::bind:
        return Bind{reader.text(), reader.text(), readFormats(reader), readList(reader, [&] { return reader.value(); }),
                    readFormats(reader)};
    case frontend::describe:
        return Describe{readObject(reader), reader.text()};
    case frontend::execute:
        return Execute{reader.text(), reader.int32()};
    case frontend::close:
        return Close{readObject(reader), reader.text()};
    case frontend::flush:
        return Flush{};
    case frontend::sync:
        return Sync{};
    default:
        throw ProtocolError("invalid frontend message type " + std::to_string(static_cast<unsigned char>(type)));
    }
}

void writeFormats(Writer& writer, const std::vector<Format>& formats)
{
    writer.int16(formats.size());
    for (const auto format : formats) {
        writer.int16(static_cast<std::size_t>(format));
    }
}

struct FrontendEncoder {
    std::string& out;

    void operator()(const Query& query) const { Writer(out, frontend::query).text(query.sql); }

    void operator()(const Parse& parse) const
    {
        Writer writer(out, frontend::parse);
        writer.text(parse.name).text(parse.sql).int16(parse.parameterTypes.size());
        for (const auto type : parse.parameterTypes) {
            writer.int32(type);
        }
    }

    void operator()(const Bind& bind) const
    {
        Writer writer(out, frontend::bind);
        writer.text(bind.portal).text(bind.statement);
        writeFormats(writer, bind.parameterFormats);
        writer.int16(bind.parameters.size());
        for (const auto& parameter : bind.parameters) {
            writer.value(parameter);
        }
        writeFormats(writer, bind.resultFormats);
    }

    void operator()(const Describe& describe) const
    {
        Writer(out, frontend::describe).byte(static_cast<char>(describe.object)).text(describe.name);
    }

    void operator()(const Execute& execute) const
    {
        Writer(out, frontend::execute).text(execute.portal).int32(execute.maxRows);
    }

    void operator()(const Close& close) const
    {
        Writer(out, frontend::close).byte(static_cast<char>(close.object)).text(close.name);
    }

    void operator()(Flush) const { const Writer empty(out, frontend::flush); }

    void operator()(Sync) const { const Writer empty(out, frontend::sync); }
};

} // namespace

Format formatAt(const std::vector<Format>& formats, std::size_t index)
{
    if (formats.size() == 1) {
        return formats.front();
    }
    return index < formats.size() ? formats[index] : Format::Text;
}

FrontendMessage decodeFrontend(Frame frame)
{
    Reader reader(frame.body());
    auto message = readFrontend(frame.type(), reader);
    reader.expectEnd();
    return message;
}

void encode(std::string& out, const FrontendMessage& message)
{
    std::visit(FrontendEncoder{out}, message);
}

} // namespace countersign::wire
