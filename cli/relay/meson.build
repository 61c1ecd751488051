relay_lib = static_library('relay', 'keeper.c', 'relay.c', 'relayed.c', 'wire.c', kwargs: part_options)
