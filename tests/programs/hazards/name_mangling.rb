# Names that collide once mangled for C, and text that would end a C string or comment: */ /* ??/

def check(label)
  puts "#{label}: #{yield.inspect}"
rescue => e
  puts "#{label}: raised #{e.class}: #{e.message}"
end

class Widget
  attr_accessor :x

  def self.make; :class_make; end
  def make; :instance_make; end
  def singleton_make; :singleton_make; end
  def self_make; :self_make; end
  def x?; :x_query; end
  def x!; :x_bang; end
  def x_p; :x_p; end
  def x_eq; :x_eq; end
  def x_set; :x_set; end
  def x_3d; :x_3d; end
  def x_; :x_underscore; end
  def X; :capital_x; end
  def +(other); :plus_operator; end
  def +@; :unary_plus; end
  def -@; :unary_minus; end
  def plus(other); :plus; end
  def [](i); :index; end
  def aref(i); :aref; end
  def `(text); [:backquote, text]; end
  def quoted; `ls`; end
  def größe; :umlaut; end
  def grüße; :other_umlaut; end
  def gr__e; :underscores; end
  def 面積; :area; end
  def 体積; :volume; end
end

module A
  class B
    def c; 1; end
    def c_d; 2; end
  end

  class B_c
    def d; 3; end
  end
end

class A_B
  def c; 4; end
end

class A__B
  def c; 5; end
end

class Reserved
  NULL = 1
  EOF = 2
  INT_MAX = 3

  def initialize
    @int = 1
    @struct = 2.5
    @mrb = "three"
    @é = 4
    @è = 5
  end

  def main(argc, argv); argc + argv; end
  def static; @int; end
  def goto; @struct; end
  def mrb_open; @mrb; end
  def memcpy; [@é, @è, NULL, EOF, INT_MAX]; end

  def locals(mrb, int)
    char = mrb + int
    errno = char * 2
    unsigned = -> { errno += 1 }
    größe = unsigned.call
    [char, errno, größe]
  end
end

def comment_closers(a)
  b = a * 2 # */ int broken; /*
  c = b + 1 # ends in a trigraph ??/
  c * 3 # ends in a backslash \
end

check("class and instance") { w = Widget.new; [Widget.make, w.make, w.singleton_make, w.self_make] }
check("suffixes") { w = Widget.new; w.x = 1; [w.x, w.x?, w.x!, w.x_p, w.x_eq, w.x_set, w.x_3d, w.x_, w.X] }
check("operators") { w = Widget.new; [w + 1, +w, -w, w.plus(1), w[0], w.aref(0), w.quoted] }
check("non-ASCII") { w = Widget.new; [w.größe, w.grüße, w.gr__e, w.面積, w.体積] }
check("non-ASCII, missing") { Widget.new.長さ }
check("paths") { [A::B.new.c, A::B.new.c_d, A::B_c.new.d, A_B.new.c, A__B.new.c] }
check("C words") { r = Reserved.new; [r.main(1, 2), r.static, r.goto, r.mrb_open, r.memcpy, r.locals(1, 2)] }
check("one name, many kinds") { $name = 1; @name = 2; name = 3; [$name, @name, name, :name, "name"] }
check("comments") { ["*/", "/*", "// x", "*/ int x; /*"] } # */ ??/
check("source comments") { comment_closers(1) }
check("trigraphs") { ["??/", "??=", "??(", "??'", "???/n", '??/"'] }
check("escapes") { ["\\", "\"", "\\\"", "a\\\nb", "%s%n%d", "\r\n\t\e\a", "\x7f\x80\xff".bytes, "\u00e9a".bytes] }
check("symbols") { [:"*/", :"??/", :"a b", :"a\"b", :"\\", :"", :"a\nb", :[]=, :<=>, :"9"] }
check("message") { raise "*/ \"%s\" ??/" }
