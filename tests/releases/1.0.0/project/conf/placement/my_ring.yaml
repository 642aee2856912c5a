description: The rules summary's advice, off the centre and not flush with the border
module: sim.placements.ring
