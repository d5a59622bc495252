//! Numbered fields as bytes. A reader skips the numbers that it does not know, so records can gain fields.
//!
//! Protocol Buffers would do but for their size: values here end in a terminator, not after a length, so that equal
//! text stays equal bytes for the compressor, and a line number is the step from the one before.

use super::Error;

/// The low two bits of a field's first byte: how its value is written.
pub(super) mod shape {
    pub const NUMBER: u8 = 0;
    pub const TEXT: u8 = 1;
    pub const RECORD: u8 = 2;
    pub const LINE: u8 = 3;
}

const END_OF_RECORD: u8 = 0;
/// UTF-8 never holds this byte.
const END_OF_TEXT: u8 = 0xff;
/// JavaScript counts exactly up to here, and sums of such numbers do not overflow.
const MAX_NUMBER: u64 = 1 << 53;

pub(super) fn write(record: &impl Record) -> Vec<u8> {
    let mut writer = Writer { bytes: Vec::new(), line: 0 };
    writer.record(record);
    writer.bytes
}

pub(super) fn read<T: Record>(bytes: &[u8], memory: usize) -> Result<T, Error> {
    let mut reader = Reader { bytes, line: 0, memory };
    let record = reader.record()?;
    if reader.bytes.is_empty() { Ok(record) } else { Err(Error::Altered) }
}

pub(super) struct Writer {
    bytes: Vec<u8>,
    line: u64,
}

impl Writer {
    fn key(&mut self, number: u8, shape: u8) {
        self.bytes.push(number << 2 | shape);
    }

    pub fn number(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.bytes.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.bytes.push(value as u8);
    }

    fn signed(&mut self, value: i64) {
        self.number(((value << 1) ^ (value >> 63)) as u64);
    }

    fn text(&mut self, text: &str) {
        self.bytes.extend_from_slice(text.as_bytes());
        self.bytes.push(END_OF_TEXT);
    }

    pub fn record(&mut self, record: &impl Record) {
        record.write_fields(self);
        self.bytes.push(END_OF_RECORD);
    }
}

pub(super) struct Reader<'a> {
    bytes: &'a [u8],
    line: u64,
    /// What lists may still take: two bytes of a link can stand for a large struct.
    memory: usize,
}

impl Reader<'_> {
    fn byte(&mut self) -> Result<u8, Error> {
        self.bytes.split_off_first().copied().ok_or(Error::Altered)
    }

    pub fn number(&mut self) -> Result<u64, Error> {
        let mut value = 0;
        for shift in (0..56).step_by(7) {
            let byte = self.byte()?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return if value <= MAX_NUMBER { Ok(value) } else { Err(Error::Altered) };
            }
        }
        Err(Error::Altered)
    }

    fn signed(&mut self) -> Result<i64, Error> {
        self.number().map(|value| (value >> 1) as i64 ^ -((value & 1) as i64))
    }

    fn line(&mut self) -> Result<u64, Error> {
        let line = self.line.checked_add_signed(self.signed()?);
        self.line = line.filter(|&line| line <= MAX_NUMBER).ok_or(Error::Altered)?;
        Ok(self.line)
    }

    fn text(&mut self) -> Result<String, Error> {
        let end = self.bytes.iter().position(|&byte| byte == END_OF_TEXT).ok_or(Error::Altered)?;
        let text = std::str::from_utf8(&self.bytes[..end]).map_err(|_| Error::Altered)?;
        self.bytes = &self.bytes[end + 1..];
        Ok(text.to_owned())
    }

    pub fn record<T: Record>(&mut self) -> Result<T, Error> {
        let mut record = T::default();
        self.fields(&mut |reader, number, shape| record.read_field(reader, number, shape))?;
        Ok(record)
    }

    /// Takes a `dyn` so that the page holds one copy of this loop, not one for each record.
    fn fields(&mut self, read: &mut dyn FnMut(&mut Self, u8, u8) -> Result<(), Error>) -> Result<(), Error> {
        loop {
            match self.byte()? {
                END_OF_RECORD => return Ok(()),
                key => read(self, key >> 2, key & 3)?,
            }
        }
    }

    /// Passes over a field from a later release. It counts depth, since recursion could overflow the stack.
    pub fn skip(&mut self, mut shape: u8) -> Result<(), Error> {
        let mut depth = 0_usize;
        loop {
            match shape {
                shape::NUMBER => drop(self.number()?),
                shape::TEXT => drop(self.text()?),
                shape::LINE => drop(self.line()?),
                _ => depth += 1,
            }
            shape = loop {
                if depth == 0 {
                    return Ok(());
                }
                match self.byte()? {
                    END_OF_RECORD => depth -= 1,
                    key => break key & 3,
                }
            };
        }
    }

    fn value<As, T: Value<As>>(&mut self, shape: u8) -> Result<T, Error> {
        if shape == T::SHAPE { T::read(self) } else { Err(Error::Altered) }
    }
}

pub(super) type Visit<'a> = &'a mut dyn FnMut(&mut String);

/// A struct with numbered fields.
pub(super) trait Record: Default {
    fn write_fields(&self, writer: &mut Writer);
    fn read_field(&mut self, reader: &mut Reader, number: u8, shape: u8) -> Result<(), Error>;
    #[cfg_attr(not(feature = "engine"), allow(dead_code))]
    fn each_text(&mut self, visit: Visit);
}

/// A value as its type suggests.
pub(super) struct Plain;
/// A `u64` that is a line number.
pub(super) struct Line;
/// A `String` that is a hash. It is never masked or cut.
pub(super) struct Hash;

/// One value of a field. `As` tells apart the ways to write one type.
pub(super) trait Value<As>: Sized {
    const SHAPE: u8;
    fn write(&self, writer: &mut Writer);
    fn read(reader: &mut Reader) -> Result<Self, Error>;
    fn visit(&mut self, _: Visit) {}
}

/// How many values a field has: exactly one, one at most, or a list.
pub(super) trait Field<As, Count> {
    fn write(&self, writer: &mut Writer, number: u8);
    fn read(&mut self, reader: &mut Reader, shape: u8) -> Result<(), Error>;
    fn visit(&mut self, visit: Visit);
}

pub(super) struct One;
pub(super) struct Optional;
pub(super) struct Many;

fn write_value<As, T: Value<As>>(value: &T, writer: &mut Writer, number: u8) {
    writer.key(number, T::SHAPE);
    value.write(writer);
}

impl<As, T: Value<As> + Default + PartialEq> Field<As, One> for T {
    fn write(&self, writer: &mut Writer, number: u8) {
        if *self != T::default() {
            write_value(self, writer, number);
        }
    }

    fn read(&mut self, reader: &mut Reader, shape: u8) -> Result<(), Error> {
        reader.value(shape).map(|value| *self = value)
    }

    fn visit(&mut self, visit: Visit) {
        Value::visit(self, visit);
    }
}

impl<As, T: Value<As>> Field<As, Optional> for Option<T> {
    fn write(&self, writer: &mut Writer, number: u8) {
        self.iter().for_each(|value| write_value(value, writer, number));
    }

    fn read(&mut self, reader: &mut Reader, shape: u8) -> Result<(), Error> {
        reader.value(shape).map(|value| *self = Some(value))
    }

    fn visit(&mut self, visit: Visit) {
        self.iter_mut().for_each(|value| Value::visit(value, visit));
    }
}

impl<As, T: Value<As>> Field<As, Many> for Vec<T> {
    fn write(&self, writer: &mut Writer, number: u8) {
        self.iter().for_each(|value| write_value(value, writer, number));
    }

    fn read(&mut self, reader: &mut Reader, shape: u8) -> Result<(), Error> {
        reader.memory = reader.memory.checked_sub(size_of::<T>()).ok_or(Error::TooLarge)?;
        reader.value(shape).map(|value| self.push(value))
    }

    fn visit(&mut self, visit: Visit) {
        self.iter_mut().for_each(|value| Value::visit(value, visit));
    }
}

macro_rules! values {
    ($($type:ty, $as:ty, $shape:ident, |$value:ident, $writer:ident| $write:expr, |$reader:ident| $read:expr;)*) => {$(
        impl Value<$as> for $type {
            const SHAPE: u8 = shape::$shape;

            fn write(&self, $writer: &mut Writer) {
                let $value = self;
                $write;
            }

            fn read($reader: &mut Reader) -> Result<Self, Error> {
                $read
            }
        }
    )*};
}

values! {
    bool, Plain, NUMBER, |value, out| out.number(u64::from(*value)), |input| Ok(input.number()? != 0);
    u64, Plain, NUMBER, |value, out| out.number(*value.min(&MAX_NUMBER)), |input| input.number();
    u32, Plain, NUMBER, |value, out| out.number(u64::from(*value)), |input| narrow(input.number()?);
    usize, Plain, NUMBER, |value, out| out.number(*value as u64), |input| narrow(input.number()?);
    i64, Plain, NUMBER, |value, out| out.signed(*value), |input| input.signed();
    i32, Plain, NUMBER, |value, out| out.signed(i64::from(*value)), |input| narrow(input.signed()?);
    u64, Line, LINE, |line, out| {
        out.signed(line.wrapping_sub(out.line) as i64);
        out.line = *line
    }, |input| input.line();
    String, Hash, TEXT, |hash, out| out.text(hash), |input| {
        // Nothing masks or defuses a hash, so it may hold nothing else.
        let hash = input.text()?;
        let is_hash = hash.len() <= 128 && hash.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        if is_hash { Ok(hash) } else { Err(Error::Altered) }
    };
}

impl Value<Plain> for String {
    const SHAPE: u8 = shape::TEXT;

    fn write(&self, writer: &mut Writer) {
        writer.text(self);
    }

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        reader.text()
    }

    fn visit(&mut self, visit: Visit) {
        visit(self);
    }
}

fn narrow<Wide, Narrow: TryFrom<Wide>>(value: Wide) -> Result<Narrow, Error> {
    value.try_into().map_err(|_| Error::Altered)
}

/// Numbers the fields of structs: `Type { 1 => field, 2 => other as Line }`. Fields after a `;` are not written.
macro_rules! records {
    (@as) => { Plain };
    (@as $as:ty) => { $as };
    ($($type:ident { $($number:literal => $field:ident $(as $as:ty)?),* $(,)? $(; $($unwritten:ident),*)? })*) => {$(
        impl Record for $type {
            fn write_fields(&self, writer: &mut Writer) {
                let Self { $($field,)* $($($unwritten: _,)*)? } = self;
                $(Field::<records!(@as $($as)?), _>::write($field, writer, $number);)*
            }

            fn read_field(&mut self, reader: &mut Reader, number: u8, shape: u8) -> Result<(), Error> {
                match number {
                    $($number => Field::<records!(@as $($as)?), _>::read(&mut self.$field, reader, shape),)*
                    _ => reader.skip(shape),
                }
            }

            fn each_text(&mut self, visit: Visit) {
                $(Field::<records!(@as $($as)?), _>::visit(&mut self.$field, visit);)*
            }
        }

        impl Value<Plain> for $type {
            const SHAPE: u8 = shape::RECORD;

            fn write(&self, writer: &mut Writer) {
                writer.record(self);
            }

            fn read(reader: &mut Reader) -> Result<Self, Error> {
                reader.record()
            }

            fn visit(&mut self, visit: Visit) {
                self.each_text(visit);
            }
        }
    )*};
}

/// Numbers the variants of enums: `Type { 0 => Variant }`. A number from a later release reads as the first variant.
macro_rules! variants {
    ($($type:ident { $zero:literal => $fallback:ident, $($number:literal => $variant:ident),* $(,)? })*) => {$(
        impl Value<Plain> for $type {
            const SHAPE: u8 = shape::NUMBER;

            fn write(&self, writer: &mut Writer) {
                writer.number(match self {
                    Self::$fallback => $zero,
                    $(Self::$variant => $number,)*
                });
            }

            fn read(reader: &mut Reader) -> Result<Self, Error> {
                Ok(match reader.number()? {
                    $($number => Self::$variant,)*
                    _ => Self::$fallback,
                })
            }
        }
    )*};
}

pub(super) use {records, variants};
