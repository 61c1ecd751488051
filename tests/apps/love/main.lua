-- Deterministic: a canvas that is redrawn each frame, shown many times between lines of text.
local graphics = love.graphics
local canvas
local frame = 0

function love.load()
  canvas = graphics.newCanvas(128, 128)
end

function love.draw()
  frame = frame + 1
  canvas:renderTo(function()
    graphics.clear(0.1, 0.2, 0.3)
    graphics.setColor(1, 0.8, 0.2)
    graphics.arc("fill", 64, 64, 56, 0, frame % 63 / 10)
  end)
  for i = 0, 15 do
    local x, y = 340 + i % 4 * 110, 120 + math.floor(i / 4) * 110
    graphics.setColor(1, 1 - i / 20, 1)
    graphics.draw(canvas, x, y, frame / 90, 0.6, 0.6, 64, 64)
    graphics.print("tile " .. i, x - 20, y + 40)
  end
end
