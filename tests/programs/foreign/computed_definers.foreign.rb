def by_computed_send(owner, *words)
  owner.send(words.join("_"), :width) { ($kept = self) && :sent }
end

def by_method_object(owner, *words)
  owner.method(words.join("_")).call(:height) { :called }
end
