package tia;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * Puts a call of TraceAgent.enter before the code of each method of a class file (JVM specification, chapter 4). Jumps
 * are relative, so only the tables of offsets change. No member is added, so reflection sees the class as it was.
 */
final class EntryProbes {
  /** A multiple of four, which keeps switch instructions aligned. */
  private static final int SHIFT = 8;
  private static final int LIMIT = 0xffff;
  /** The bytes after a constant's tag, by tag. */
  private static final int[] CONSTANT_SIZES = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

  private static final class Output extends DataOutputStream {
    Output() { super(new ByteArrayOutputStream()); }
    byte[] bytes() { return ((ByteArrayOutputStream) out).toByteArray(); }
  }

  private final ByteBuffer file;
  private final String folder;
  private final Output constants = new Output();
  private String[] texts;
  private int constantCount;
  private int enterMethod;
  private String source;

  EntryProbes(byte[] bytes, String folder) {
    this.file = ByteBuffer.wrap(bytes);
    this.folder = folder;
  }

  /** Null for a class that has no source file, such as a proxy. */
  byte[] insert() throws IOException {
    take(file, 8);
    readConstants();
    int constantsEnd = file.position();
    copyRest(new Output(), false);
    if (source == null) return null;
    enterMethod = constant(10, constant(7, text("tia/TraceAgent")), constant(12, text("enter"), text("(Ljava/lang/String;)V")));
    Output rest = new Output();
    ((java.nio.Buffer) file).position(constantsEnd);
    copyRest(rest, true);
    if (constantCount > LIMIT) throw new IOException("Too many constants");
    Output out = new Output();
    out.write(file.array(), 0, 8);
    out.writeShort(constantCount);
    out.write(file.array(), 10, constantsEnd - 10);
    out.write(constants.bytes());
    out.write(rest.bytes());
    return out.bytes();
  }

  private void readConstants() throws IOException {
    constantCount = number(file);
    texts = new String[constantCount];
    for (int index = 1; index < constantCount; index++) {
      int tag = file.get();
      if (tag == 1) {
        texts[index] = new DataInputStream(new ByteArrayInputStream(file.array(), file.position(), LIMIT + 2)).readUTF();
        take(file, number(file));
      } else if (take(file, CONSTANT_SIZES[tag]).length == 8) index++;
    }
  }

  /** Interfaces, fields, methods and the class's attributes. */
  private void copyRest(Output out, boolean withProbes) throws IOException {
    out.write(take(file, 6));
    out.write(take(file, 2 * copyNumber(file, out, 0)));
    for (int kind = 0; kind < 2; kind++) {
      for (int members = copyNumber(file, out, 0); members > 0; members--) {
        out.write(take(file, 6));
        copyAttributes(out, withProbes);
      }
    }
    copyAttributes(out, false);
  }

  private void copyAttributes(Output out, boolean withProbes) throws IOException {
    for (int attributes = copyNumber(file, out, 0); attributes > 0; attributes--) {
      String name = texts[copyNumber(file, out, 0)];
      byte[] body = take(file, file.getInt());
      if (name.equals("SourceFile")) source = texts[number(ByteBuffer.wrap(body))];
      if (name.equals("Code") && withProbes) body = probed(ByteBuffer.wrap(body));
      out.writeInt(body.length);
      out.write(body);
    }
  }

  private byte[] probed(ByteBuffer in) throws IOException {
    int stack = number(in);
    int locals = number(in);
    byte[] code = take(in, in.getInt());
    if (code.length + SHIFT > LIMIT) throw new IOException("A method is too long");
    Output tables = new Output();
    for (int handlers = copyNumber(in, tables, 0); handlers > 0; handlers--) {
      for (int field = 0; field < 4; field++) copyNumber(in, tables, field < 3 ? SHIFT : 0);
    }
    String lines = "";
    for (int attributes = copyNumber(in, tables, 0); attributes > 0; attributes--) {
      String name = texts[copyNumber(in, tables, 0)];
      ByteBuffer body = ByteBuffer.wrap(take(in, in.getInt()));
      Output table = new Output();
      if (name.equals("LineNumberTable")) lines = shiftLines(body, table);
      else if (name.equals("StackMapTable")) shiftFrames(body, table);
      else if (name.startsWith("LocalVariable")) shiftVariables(body, table);
      else table.write(body.array());
      tables.writeInt(table.size());
      tables.write(table.bytes());
    }
    Output out = new Output();
    out.writeShort(Math.max(stack, 1));
    out.writeShort(locals);
    out.writeInt(code.length + SHIFT);
    // ldc_w, invokestatic, nop, nop
    out.write(0x13);
    out.writeShort(constant(8, text("{\"path\":\"" + folder + "/" + source + "\",\"at\":[" + lines + "]}\n")));
    out.write(0xb8);
    out.writeShort(enterMethod);
    out.writeShort(0);
    out.write(code);
    out.write(tables.bytes());
    return out.bytes();
  }

  /** Returns the first and the last line, since either may belong to a field's initialiser or to inlined code. */
  private static String shiftLines(ByteBuffer in, Output out) throws IOException {
    int first = 0;
    int last = 0;
    for (int entries = copyNumber(in, out, 0); entries > 0; entries--) {
      copyNumber(in, out, SHIFT);
      last = copyNumber(in, out, 0);
      if (first == 0) first = last;
    }
    return first + "," + last;
  }

  private static void shiftVariables(ByteBuffer in, Output out) throws IOException {
    for (int entries = copyNumber(in, out, 0); entries > 0; entries--) {
      copyNumber(in, out, SHIFT);
      out.write(take(in, 8));
    }
  }

  /** A frame's offset counts from the frame before it. All are written in the long form, which has room for any. */
  private static void shiftFrames(ByteBuffer in, Output out) throws IOException {
    for (int frames = copyNumber(in, out, 0), shift = SHIFT; frames > 0; frames--, shift = 0) {
      int type = in.get() & 0xff;
      int offset = type < 128 ? type % 64 : number(in);
      if (type < 128) type = type < 64 ? 251 : 247;
      out.write(type);
      out.writeShort(offset + shift);
      if (type == 255) shiftTypes(in, out, copyNumber(in, out, 0));
      shiftTypes(in, out, type == 255 ? copyNumber(in, out, 0) : type == 247 ? 1 : type - 251);
    }
  }

  private static void shiftTypes(ByteBuffer in, Output out, int count) throws IOException {
    for (; count > 0; count--) {
      int tag = in.get();
      out.write(tag);
      // 7 is followed by a class, and 8 by the offset of a `new`.
      if (tag >= 7) copyNumber(in, out, tag == 8 ? SHIFT : 0);
    }
  }

  private int text(String value) throws IOException {
    constants.write(1);
    constants.writeUTF(value);
    return constantCount++;
  }

  private int constant(int tag, int... references) throws IOException {
    constants.write(tag);
    for (int reference : references) constants.writeShort(reference);
    return constantCount++;
  }

  private static int number(ByteBuffer in) {
    return in.getShort() & 0xffff;
  }

  private static int copyNumber(ByteBuffer in, Output out, int shift) throws IOException {
    int value = number(in);
    out.writeShort(value + shift);
    return value;
  }

  private static byte[] take(ByteBuffer in, int length) {
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }
}
