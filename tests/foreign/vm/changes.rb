# Usage: mruby changes.rb FILE
#
# Loads FILE, and prints a line for each change to a method table: "method", "removal" or "mixin",
# then the class, then the name. It uses no local, as FILE would see it, and no `puts`,
# which FILE may replace.
GC.disable

$tables = lambda do
  tables = {}
  ObjectSpace.each_object(Module) do |owner|
    names = owner.instance_methods(false)
    names += owner.private_instance_methods(false) if owner.respond_to?(:private_instance_methods)
    methods = {}
    names.each { |name| methods[name] = (owner.instance_method(name) rescue nil) }
    tables[owner.object_id] = [owner, methods, owner.ancestors]
  end
  tables
end

$before = $tables.call
begin
  eval(File.read(ARGV[0]), nil, ARGV[0])
rescue NameError
  # A file of mrblib is being loaded for the second time, and what it undefines is gone.
end

$tables.call.each do |id, (owner, methods, ancestors)|
  _, old_methods, old_ancestors = $before[id] || [nil, {}, []]
  label = owner.singleton_class? ? "(singleton)" : owner.name || "(anonymous)"
  methods.each do |name, method|
    old = old_methods[name]
    # Behind a prepended module, the class's own method is out of sight.
    next if old_methods.key?(name) && (!method || method.owner != owner)
    next if old && old == method && old.source_location == method.source_location
    STDOUT.syswrite "method #{label} #{name}\n"
  end
  (old_methods.keys - methods.keys).each { |name| STDOUT.syswrite "removal #{label} #{name}\n" }
  inherited = owner.is_a?(Class) && owner.superclass ? owner.superclass.ancestors : []
  ancestors.each do |mixin|
    next if mixin.is_a?(Class) || (old_ancestors + inherited + [owner]).any? { |known| known.equal?(mixin) }
    STDOUT.syswrite "mixin #{label} #{mixin.name || "(anonymous)"}\n"
  end
end
