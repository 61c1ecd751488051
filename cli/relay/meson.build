relay_lib = static_library('relay', 'channel.c', 'keeper.c', 'relay.c', 'wire.c', kwargs: part_options)
