# frozen_string_literal: true

# The scan's jobs done in Ruby on Prism's trees, as a peer for scan_bench.c, whose usage and output
# it shares. It does less: it follows no branch, send, forwarded parameter or constant.

require 'prism'

# Every name that a tree may define.
class ForeignDefNames < Prism::Visitor
  READERS = %i[attr attr_reader attr_accessor].freeze
  WRITERS = %i[attr_writer attr_accessor].freeze
  SINGLES = %i[alias_method define_method define_singleton_method].freeze
  DEFINERS = (READERS | WRITERS | SINGLES).to_h { |name| [name, true] }.freeze

  attr_reader :names

  def initialize
    super
    @names = Set.new
  end

  def visit_def_node(node)
    @names << node.name.name
    super
  end

  def visit_alias_method_node(node) = @names << literal(node.new_name)

  def visit_call_node(node)
    visit_definer(node.name, node.arguments&.arguments || []) if DEFINERS[node.name]
    super
  end

  private

  def literal(node) = (node.unescaped if node in Prism::SymbolNode | Prism::StringNode)

  def visit_definer(definer, arguments)
    (SINGLES.include?(definer) ? arguments.first(1) : arguments).each do |argument|
      next visit_computed_name unless (name = literal(argument))

      @names << name unless definer == :attr_writer
      @names << "#{name}=" if WRITERS.include?(definer)
    end
  end

  def visit_computed_name = nil
end

# The same names, with their owners, the mixins and the refusals.
class HiddenRubyOwnerScan < ForeignDefNames
  KINDS = { mixin: %i[include prepend extend], eval: %i[eval class_eval module_eval instance_eval] }
          .flat_map { |kind, names| names.product([kind]) }.to_h.freeze

  def initialize
    super
    @path = []
    @owner = 'Object'
    @found = []
  end

  def visit_class_node(node) = nested(node, plain: true) { super }
  def visit_module_node(node) = nested(node, plain: false) { super }
  def visit_singleton_class_node(node) = owned_by(nil) { super }
  def visit_block_node(node) = owned_by(nil) { super }

  def visit_def_node(node)
    @found << [node.name, (@owner unless node.receiver)]
    owned_by(nil) { super }
  end

  def visit_call_node(node)
    kind = KINDS[node.name]
    @found << [kind, node.arguments&.slice] if kind
    super
  end

  private

  def visit_computed_name = @found << [:wild, @owner]

  def nested(node, plain:, &body)
    @path << node.constant_path.slice
    owned_by((@path.join('::') if plain), &body)
    @path.pop
  end

  def owned_by(owner)
    outer = @owner
    @owner = owner
    yield
    @owner = outer
  end
end

def names_in(path) = ForeignDefNames.new.tap { |visitor| Prism.parse_file(path).value.accept(visitor) }.names

def definers(names, paths)
  memo = Hash.new { |known, path| known[path] = names_in(path) }
  names.map { |name| [name, paths.select { |path| memo[path].include?(name) }] }
end

def best_milliseconds(runs)
  Array.new(runs) do
    start = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID, :float_millisecond)
    yield
    Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID, :float_millisecond) - start
  end.min
end

job, runs, *paths = ARGV
if job == 'world'
  names = paths.flat_map { |path| names_in(path).to_a }.uniq.sort.first(300)
  puts best_milliseconds(Integer(runs)) { definers(names, paths) }
  definers(names, paths).each { |name, found| found.each { |path| puts "#{name} #{path}" } }
else
  visitor = { 'names' => ForeignDefNames, 'owners' => HiddenRubyOwnerScan }.fetch(job)
  trees = paths.map { |path| Prism.parse_file(path).value }
  puts best_milliseconds(Integer(runs)) { 20.times { trees.each { |tree| tree.accept(visitor.new) } } }
end
