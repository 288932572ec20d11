// The acceptance program for C#. tests/bindings/accept.sh says what each command must print.

using System;
using Accept;
using Ambit;

if (args.Length == 5 && args[0] == "trace" && args[4] is "circle" or "cone")
{
    var radii = new Radii(Trace.Number(args[2]), Trace.Number(args[3]));
    Trace.Run(args[1], radii, args[4] == "cone" ? ViewShape.Cone : ViewShape.Circle);
    return 0;
}
if (args.Length == 2 && args[0] == "play")
{
    return new Hunter().Play(args[1]) ? 0 : 1;
}
Console.Error.WriteLine("usage: Accept trace FILE ENTER LEAVE circle|cone, or Accept play URL");
return 2;
