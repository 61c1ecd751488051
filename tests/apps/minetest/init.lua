-- A mod that prints where the player looks, whenever that changes.
local last

minetest.register_on_joinplayer(function(player)
  player:set_physics_override({gravity = 0})
end)

minetest.register_globalstep(function()
  for _, player in ipairs(minetest.get_connected_players()) do
    local look = ("looks %.1f %.1f"):format(math.deg(player:get_look_horizontal()),
                                            math.deg(player:get_look_vertical()))
    if look ~= last then
      print(look)
      last = look
    end
  end
end)
