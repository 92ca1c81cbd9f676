"""The libraries that a program asks its system to load, read from its ELF, Mach-O or PE headers."""

import struct


def read(layout, data, offset):
    return struct.unpack_from("<" + layout, data, offset)


def text_at(data, offset):
    return data[offset : data.index(0, offset)].decode()


def offset_of(address, segments):
    """Each segment is its address, its size, and its offset in the file."""
    return next(at + address - start for start, size, at in segments if 0 <= address - start < size)


def of_elf(data):
    """A loader counts as a library."""
    load, dynamic, interpreter = 1, 2, 3  # kinds of segment
    needed, string_table = 1, 5  # tags in the dynamic one
    (table,), (entry_size, count) = read("Q", data, 32), read("HH", data, 54)
    names, tags, loaded = [], [], []
    for index in range(count):
        kind, offset, address, size = read("I4xQQ8xQ", data, table + index * entry_size)
        if kind == load:
            loaded.append((address, size, offset))
        elif kind == dynamic:
            tags = list(struct.iter_unpack("<QQ", data[offset : offset + size]))
        elif kind == interpreter:
            names.append(text_at(data, offset))
    for tag, value in tags:
        if tag == needed:
            names.append(text_at(data, offset_of(dict(tags)[string_table], loaded) + value))
    return names


def of_mach_o(data):
    loads_library = 0xC, 0x20, 0x80000018, 0x8000001F, 0x80000023
    (count,), offset, names = read("I", data, 16), 32, []
    for _ in range(count):
        command, size, name = read("III", data, offset)
        if command in loads_library:
            names.append(text_at(data, offset + name))
        offset += size
    return names


def of_pe(data):
    (header,) = read("I", data, 60)
    count, optional_size = read("H12xH", data, header + 6)
    optional = header + 24
    rows = [read("8xII4xI", data, optional + optional_size + 40 * i) for i in range(count)]
    sections = [(address, size, offset) for size, address, offset in rows]
    entry, names = offset_of(read("I", data, optional + 120)[0], sections), []
    while name := read("I", data, entry + 12)[0]:
        names.append(text_at(data, offset_of(name, sections)).lower())
        entry += 20
    return names


def imports(data):
    readers = {b"\x7fE": of_elf, b"\xcf\xfa": of_mach_o, b"MZ": of_pe}
    return readers[data[:2]](data)
