# Apps with draws that vhud must leave alone.
