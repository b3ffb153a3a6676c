namespace go thriftgen

struct ColorGroup {
  1: i64 id
  2: string name
  3: list<string> colors
}
