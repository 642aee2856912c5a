// Speaks the line protocol for any bot that has the IBattleshipOpponent interface of Stack Overflow's 2009 contest.
// Its one argument is the name of the bot's class. A bot lasts for a series, or else for one game.
using System;
using System.Collections.Generic;
using System.Drawing;
using System.Linq;
using Battleship;

static class Host
{
    static Point Square(string name) => new Point(int.Parse(name.Substring(1)) - 1, name[0] - 'A');

    static string Name(Point square) => $"{(char)('A' + square.Y)}{square.X + 1}";

    static string Ends(Ship ship) => $"{Name(ship.GetAllLocations().First())}-{Name(ship.GetAllLocations().Last())}";

    static void Main(string[] arguments)
    {
        var replies = Console.Out;
        Console.SetOut(Console.Error);
        var kind = typeof(Ship).Assembly.GetTypes().Single(type => type.Name == arguments[0]);
        IBattleshipOpponent bot = null;
        var size = Size.Empty;
        var fleet = new int[0];
        var ships = new List<Ship>();
        bool inSeries = false;
        int sunk = 0;
        for (string line; (line = Console.ReadLine()) != null;)
        {
            var words = line.Split(' ');
            var values = words.Select(word => word.Split('=')).Where(pair => pair.Length == 2)
                .ToDictionary(pair => pair[0], pair => pair[1]);
            switch (words[0])
            {
                case "rules":
                    size = new Size(int.Parse(values["columns"]), int.Parse(values["rows"]));
                    fleet = values["fleet"].Split(',').Select(int.Parse).ToArray();
                    break;
                case "series":
                    inSeries = true;
                    break;
                case "game":
                    if (bot == null || !inSeries)
                    {
                        bot = (IBattleshipOpponent)Activator.CreateInstance(kind);
                        bot.NewMatch("opponent");
                    }
                    bot.NewGame(size, TimeSpan.FromSeconds(4));
                    ships = fleet.Select(length => new Ship(length)).ToList();
                    bot.PlaceShips(ships.AsReadOnly()); // A bot learns the fleet from this, even if it only shoots.
                    sunk = 0;
                    break;
                case "place":
                    replies.WriteLine(string.Join(" ", ships.Select(Ends)));
                    break;
                case "shoot":
                    replies.WriteLine(Name(bot.GetShot()));
                    break;
                case "answer":
                    if (words[2] == "miss")
                        bot.ShotMiss(Square(words[1]));
                    else if (words[2] == "hit")
                        bot.ShotHit(Square(words[1]));
                    else
                    {
                        bot.ShotHitAndSink(Square(words[1]), new Ship(fleet[int.Parse(values["ship"]) - 1]));
                        sunk++;
                    }
                    break;
                case "watch":
                    bot.OpponentShot(Square(words[1]));
                    break;
                case "end":
                    if (sunk == fleet.Length)
                        bot.GameWon();
                    else
                        bot.GameLost();
                    break;
            }
        }
    }
}
