/** A 53-bit hash of a sequence of texts and numbers. It tells edits apart; it is no defence against forgery. */
export class Hasher {
  private low = 0x9e3779b9 | 0;
  private high = 0x7f4a7c15 | 0;

  /** Any whole number of up to 32 bits, such as a node's type. */
  code(value: number): this {
    const low = Math.imul(this.low ^ value, 0x85ebca6b);
    const high = Math.imul(this.high + value, 0xc2b2ae35);
    this.low = low ^ (low >>> 15);
    this.high = (high ^ (high >>> 13)) + this.low;
    return this;
  }

  text(text: string, start = 0, end = text.length): this {
    for (let index = start; index < end; index++) this.code(text.charCodeAt(index));
    return this.code(~(end - start));
  }

  /** Another hasher's `value`. */
  hash(hash: number): this {
    return this.code(hash >>> 0).code((hash / 2 ** 32) >>> 0);
  }

  /** 30 bits of it, which V8 holds without allocating. */
  get short(): number {
    return this.low >>> 2;
  }

  get value(): number {
    return (this.high & 0x1fffff) * 2 ** 32 + (this.low >>> 0);
  }
}

export const hashText = (text: string): number => new Hasher().text(text).value;
